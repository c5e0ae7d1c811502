//! Seeded, so that a failure comes back on every run.

use super::scratch;
use crate::input::decode;
use crate::store::Store;
use crate::{Array, ElementType, Order, read_buffer, write_buffer};
use fastrand::Rng;

#[test]
fn every_type_survives_every_format() {
    let mut rng = Rng::with_seed(1);
    for element in ElementType::ALL {
        for name in ["a.npy", "a.csv", "a.tsv", "a.txt"] {
            let shape = [rng.u64(1..9), rng.u64(2..9)];
            let mut bytes = vec![0; (shape[0] * shape[1]) as usize * element.size()];
            rng.fill(&mut bytes);
            let (_folder, path) = scratch(name);
            write_buffer(&path, element, &bytes, &shape).unwrap();
            let (back, _) = read_buffer(&path, Some(element), 1 << 20).unwrap();
            assert_eq!((back.shape, back.bytes.len()), (shape.to_vec(), bytes.len()));
            for (before, after) in
                bytes.chunks(element.size()).zip(back.bytes.chunks(element.size()))
            {
                assert!(
                    before == after || [before, after].map(|e| element.format(e)) == ["NaN"; 2]
                );
            }
        }
    }
}

#[test]
fn a_change_of_order_moves_each_element_to_its_own_place() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..50 {
        let [depth, rows, columns] = [(); 3].map(|()| rng.usize(0..5));
        let values = (0..depth * rows * columns).map(|i| i as f32).collect();
        let shape = [depth, rows, columns].map(|n| n as u64).to_vec();
        let c = Array { values, shape, order: Order::C };
        let fortran = c.clone().into_order(Order::Fortran);
        for (i, value) in fortran.values.iter().enumerate() {
            let (z, y, x) = (i % depth, i / depth % rows, i / depth / rows);
            assert_eq!(*value, ((z * rows + y) * columns + x) as f32);
        }
        assert_eq!(fortran.into_order(Order::C), c);
    }
}

#[test]
fn a_damaged_file_is_refused_or_fills_its_shape() {
    let (_folder, path) = scratch("a.npy");
    write_buffer(&path, ElementType::I16, &[7; 12], &[2, 3]).unwrap();
    let samples = [
        std::fs::read(path).unwrap(),
        b"t\n,a,b\n0,\"1,5\",2\n1,3e1,-4\n".to_vec(),
        b"1,5;2\r\n3;4 000\r\n".to_vec(),
    ];
    let mut rng = Rng::with_seed(3);
    for round in 0..4500 {
        let mut file = samples[round % 3].clone();
        for _ in 0..rng.usize(1..4) {
            let (place, byte) =
                (rng.usize(..file.len()), *rng.choice(b"019,;.\t \"\n\r-e#()'\xff\0").unwrap());
            match rng.u8(..3) {
                0 => file[place] = byte,
                1 => file.insert(place, byte),
                _ => drop(file.remove(place)),
            }
        }
        let mut values = Vec::<f32>::new();
        if let Ok(found) = decode(
            &mut &file[..],
            None,
            false,
            Some(ElementType::F32),
            &mut Store::new(&mut values, 1 << 20),
        ) {
            assert_eq!(found.shape.iter().product::<u64>(), values.len() as u64, "{file:?}");
        }
    }
}
