use super::npy::npy;
use super::scratch;
use crate::{Order, Reader, Writer, read, transposed};
use rayon::prelude::*;
use std::fs;
use std::path::Path;

fn opened(path: &Path, contents: &[u8], order: Order) -> Reader {
    fs::write(path, contents).unwrap();
    // No memory is allowed, so the file must stay where it is.
    Reader::open(path, order, 0).unwrap()
}

#[test]
fn any_stretch_of_a_file_is_that_stretch_of_the_whole() {
    let (_folder, path) = scratch("a.npy");
    let count = 7 * 61 * 253;
    let stored = |descr: &str, i: i32| match descr {
        "<f4" => (i as f32).to_le_bytes().to_vec(),
        ">f4" => (i as f32).to_be_bytes().to_vec(),
        "<f8" => (f64::from(i) / 10.0).to_le_bytes().to_vec(),
        _ => (i as i16).to_be_bytes().to_vec(),
    };
    for descr in ["<f4", ">f4", "<f8", ">i2"] {
        let data: Vec<u8> = (0..count).flat_map(|i| stored(descr, i)).collect();
        for (fortran, order) in [("False", Order::C), ("True", Order::C), ("False", Order::Fortran)]
        {
            let reader = opened(&path, &npy(descr, fortran, "(7, 61, 253)", &data), order);
            let (whole, notices) = read(&path, u64::MAX).unwrap();
            assert_eq!(reader.notices().unwrap(), notices);
            let whole = whole.into_order(order).values;
            for (first, len) in [(0, whole.len()), (252, 3), (9001, 70_000), (whole.len() - 1, 1)] {
                let mut values = vec![0.0; len];
                reader.read(first, &mut values).unwrap();
                assert!(values == whole[first..][..len], "{descr} {fortran} {order:?} {first}");
            }
        }
    }
}

#[test]
fn the_first_value_that_does_not_fit_is_named_whichever_core_finds_it() {
    let (_folder, path) = scratch("a.npy");
    let mut values = vec![f64::INFINITY; 400_000];
    (values[90_000], values[399_999]) = (-1e39, 1e300);
    let file = npy("<f8", "False", "(400000,)", bytemuck::cast_slice(&values));
    let error = opened(&path, &file, Order::C).notices().unwrap_err().to_string();
    assert!(error.contains("element 90,000 is -1e39, which does not fit f32"), "{error}");
}

#[test]
#[cfg(unix)]
fn a_file_that_is_cut_short_after_it_was_opened_is_refused() {
    for fortran in ["False", "True"] {
        let (_folder, path) = scratch("a.npy");
        let reader = opened(&path, &npy("<f4", fortran, "(100, 100)", &[0; 40_000]), Order::C);
        reader.check_unchanged().unwrap();
        fs::write(&path, b"").unwrap();
        for result in [reader.read(9_000, &mut [0.0; 8]), reader.check_unchanged()] {
            assert!(result.unwrap_err().to_string().contains("changed while it was being read"));
        }
    }
}

#[test]
fn pieces_from_all_cores_make_one_file_and_only_at_the_end() {
    let values: Vec<f32> = (0..2_500_003).map(|i| i as f32).collect();
    // Linux's memory-backed folder is written another way.
    let places = [std::env::temp_dir(), "/dev/shm".into()];
    for place in places.iter().filter(|place| place.is_dir()) {
        let folder = tempfile::tempdir_in(place).unwrap();
        let path = folder.path().join("out.npy");
        fs::write(&path, "old").unwrap();
        let filled = || {
            let writer = Writer::create(&path, &[values.len() as u64], Order::C).unwrap();
            assert_eq!(writer.copies_held(), 0);
            let pieces = values.par_chunks(100_001).enumerate().rev();
            pieces.for_each(|(n, piece)| writer.write(n * 100_001, piece).unwrap());
            writer
        };
        drop(filled());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        filled().finish().unwrap();
        let expected = npy("<f4", "False", "(2500003,)", bytemuck::cast_slice(&values));
        assert!(fs::read(&path).unwrap() == expected);
    }
}

#[test]
#[should_panic(expected = "elements are missing")]
fn a_file_with_a_hole_is_never_finished() {
    let (_folder, path) = scratch("out.npy");
    let writer = Writer::create(&path, &[3], Order::C).unwrap();
    writer.write(1, &[1.0, 2.0]).unwrap();
    let _ = writer.finish();
}

#[test]
fn any_stretch_of_a_transpose_has_the_right_elements() {
    let (height, width) = (150, 7);
    let matrix: Vec<f32> = (0..height * width).map(|i| i as f32).collect();
    for (first, len) in [(0, 1050), (149, 2), (70, 150), (70, 151), (131, 700), (1049, 1)] {
        let mut values = vec![-1.0; len];
        transposed(&matrix, &[height as u64, width as u64], first, &mut values);
        let expected = (first..first + len).map(|i| matrix[i % height * width + i / height]);
        assert!(values.into_iter().eq(expected), "{first} {len}");
    }
}
