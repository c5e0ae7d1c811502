use super::scratch;
use crate::{Array, Order, check_output, write, write_whole};
use std::{fs, io};

fn matrix() -> Array {
    Array { values: vec![1.0, 4.0, 2.0, 5.0, 0.1, 1e-7], shape: vec![2, 3], order: Order::Fortran }
}

#[test]
fn text_is_written_by_rows_whatever_the_order() {
    let (_folder, path) = scratch("a.CSV");
    write(&path, &matrix()).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "1.0,2.0,0.1\n4.0,5.0,1e-7\n");
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let (folder, path) = scratch("a.csv");
    fs::write(&path, "old").unwrap();
    let failed = write_whole(&path, |out| {
        out.write_all(&[b'x'; 1 << 17])?;
        Err(io::Error::other("disk full"))
    });
    assert!(failed.unwrap_err().to_string().ends_with("cannot write it: disk full"));
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_write_under_way_has_no_hidden_file_for_a_kill_to_leave() {
    let (folder, path) = scratch("a.csv");
    let names = || -> Vec<_> {
        let entries = fs::read_dir(folder.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    };
    write_whole(&path, |out| {
        out.write_all(&[b'x'; 1 << 17])?;
        assert!(names().iter().all(|name| name.starts_with("warplab-")), "{:?}", names());
        Ok(())
    })
    .unwrap();
    assert_eq!(names(), ["a.csv"]);
    assert_eq!(fs::metadata(&path).unwrap().len(), 1 << 17);
}

#[test]
fn a_hopeless_path_is_found_before_the_run() {
    let (folder, path) = scratch("a.csv");
    let cause =
        |name: &str, rank| check_output(&folder.path().join(name), rank).unwrap_err().to_string();
    assert!(cause("a.xlsx", 1).contains(".npy, .csv"));
    assert!(cause("a.csv", 3).contains("3 axes"));
    assert!(cause("nowhere/a.csv", 1).contains("there is no folder"));
    check_output(&path, 2).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    fs::create_dir(&path).unwrap();
    assert!(cause("a.csv", 1).contains("it is a folder"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, link) = scratch("link.npy");
    let real = folder.path().join("real.npy");
    symlink("real.npy", &link).unwrap();
    write(&link, &matrix()).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, &matrix()).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(write(&link, &matrix()).unwrap_err().to_string().contains("read-only"));
}
