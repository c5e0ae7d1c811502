mod npy;
mod output;
mod pieces;
mod properties;
mod text;

use super::{Array, DataError, read};
use std::path::PathBuf;
use tempfile::TempDir;

fn scratch(name: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    (folder, path)
}

fn read_bytes(
    name: &str,
    contents: &[u8],
    max_bytes: u64,
) -> Result<(Array, Vec<String>), DataError> {
    let (_folder, path) = scratch(name);
    std::fs::write(&path, contents).unwrap();
    read(&path, max_bytes)
}

#[track_caller]
fn assert_refused(name: &str, contents: &[u8], cause: &str) {
    let shown = String::from_utf8_lossy(contents);
    match read_bytes(name, contents, 1 << 20) {
        Ok(array) => panic!("{shown:?} was read as {array:?}"),
        Err(error) => assert!(error.to_string().contains(cause), "{shown:?}: {error}"),
    }
}
