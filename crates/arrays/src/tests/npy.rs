use super::{assert_refused, read_bytes, scratch};
use crate::{ElementType, Order, read_buffer, write};

/// A file laid out as `numpy.save` lays it out.
pub fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), data].concat()
}

#[test]
fn fortran_order_is_the_same_matrix_as_its_c_twin() {
    let file = npy("|u1", "True", "(2, 3)", &[1, 4, 2, 5, 3, 6]);
    let (array, _) = read_bytes("a.npy", &file, 24).unwrap();
    assert_eq!((array.order, &array.shape[..]), (Order::Fortran, &[2, 3][..]));
    assert_eq!(array.into_order(Order::C).values, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);

    let (_folder, path) = scratch("a.npy");
    std::fs::write(&path, npy("|u1", "True", "(2, 2, 3)", &[0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11]))
        .unwrap();
    assert_eq!(read_buffer(&path, None, 24).unwrap().0.bytes, (0..12).collect::<Vec<u8>>());
}

#[test]
fn other_types_are_converted_with_a_notice() {
    for (descr, data, value, notice) in [
        (">f4", &1.5_f32.to_be_bytes()[..], 1.5, ""),
        (">f8", &0.1_f64.to_be_bytes(), 0.1, "from f64 to f32, which rounded 1 of 1"),
        (">i2", &(-300_i16).to_be_bytes(), -300.0, "from i16 to f32, which changed no value"),
        ("<u8", &u64::MAX.to_le_bytes(), 2_f32.powi(64), "rounded 1 of 1"),
        ("<f2", &[0x00, 0xc1], -2.5, "from f16"),
        ("|b1", &[1], 1.0, "converted"),
    ] {
        let (array, notices) = read_bytes("a.npy", &npy(descr, "False", "()", data), 4).unwrap();
        assert_eq!(array.values, [value]);
        assert!(notices.concat().contains(notice) && notices.is_empty() == notice.is_empty());
    }
}

#[test]
fn what_we_write_is_what_numpy_writes() {
    let file = npy("<f4", "False", "(2,)", &[0, 0, 0x80, 0x3f, 1, 0, 0xc0, 0x7f]);
    let (_folder, path) = scratch("b.npy");
    write(&path, &read_bytes("a.npy", &file, 8).unwrap().0).unwrap();
    assert_eq!(std::fs::read(path).unwrap(), file);
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    for (file, cause) in [
        (npy("<f4", "False", "(3,)", &[0; 11]), "promises 12 bytes of data, and 11 follow"),
        (npy("<f4", "False", "(3,)", &[0; 13]), "goes on after the 12 bytes"),
        (npy("<f4", "False", "(4294967296, 4294967296)", &[]), "truncated"),
        (npy("<f4", "False", "(3,)", &[])[..50].to_vec(), "ends inside its header"),
        (npy("<f4", "False", "(-1,)", &[]), "no valid `shape`"),
        (npy("<c8", "False", "(0,)", &[]), "complex numbers"),
        (npy("|O", "False", "(0,)", &[]), "Python objects"),
        (npy("<f8", "False", "()", &1e300_f64.to_le_bytes()), "1e300, which does not fit f32"),
        (b"PK\x03\x04".to_vec(), ".npz"),
        (b"1,2,3\n".to_vec(), "does not start as a .npy"),
    ] {
        assert_refused("a.npy", &file, cause);
    }
}

#[test]
fn a_size_past_the_budget_is_refused_with_the_numbers() {
    let error = read_bytes("a.npy", &npy("|u1", "False", "(300,)", &[0; 300]), 1000).unwrap_err();
    assert!(error.is_out_of_memory());
    assert!(error.to_string().ends_with("1,200 bytes of memory, and 1,000 are available"));
}

#[test]
fn an_integer_buffer_takes_only_what_it_holds_exactly() {
    assert_eq!(ElementType::I8.parse("-128"), Ok(0x80));
    assert_eq!(ElementType::U64.parse("18446744073709551615"), Ok(u64::MAX));
    assert_eq!(ElementType::I32.parse("1.0e3"), Ok(1000));
    for (element, text) in
        [("i8", "128"), ("u32", "-1"), ("i32", "1.5"), ("u8", "nan"), ("i64", "9007199254740993.0")]
    {
        assert!(
            element
                .parse::<ElementType>()
                .unwrap()
                .parse(text)
                .unwrap_err()
                .contains("does not fit")
        );
    }
}
