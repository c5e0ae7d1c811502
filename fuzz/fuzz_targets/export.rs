//! Any zip, and any names and sources in a sound one, give a class or an error.
#![no_main]

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use tempfile::NamedTempFile;
use warplab_course::class::Export;
use warplab_course::exercises::Course;
use zip::CompressionMethod::Stored;
use zip::write::{SimpleFileOptions, ZipWriter};

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
static COURSE: LazyLock<Course> = LazyLock::new(|| Course::load(None).unwrap());

/// A file for each line of `name|content`.
fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(Stored);
    for (name, content) in
        String::from_utf8_lossy(bytes).lines().filter_map(|it| it.split_once('|'))
    {
        if zip.start_file(name, options).is_ok() {
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let archive = if bytes.starts_with(b"PK") { bytes.to_vec() } else { zipped(bytes) };
    std::fs::write(FILE.path(), archive).unwrap();
    let guard = COURSE.find("guard").unwrap();
    if let Ok(export) = Export::read(FILE.path(), &COURSE, &[guard], false) {
        assert!(export.submissions.iter().all(|submission| submission.answers.len() == 1));
    }
});
