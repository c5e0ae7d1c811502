//! `warplab new`

use crate::failure::Failure;
use crate::render::Report;
use crate::render::text::{Page, plain};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;
use warplab_toolchain::EDITORS_CUDA_STD;

macro_rules! template {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../templates/project/", $name)))),*]
    };
}

/// A file that ends in `.in` would mean something to cargo or git where it lies; it loses that ending.
const FILES: &[(&str, &str)] = &template![
    ".github/workflows/ci.yml",
    ".gitignore.in",
    "Cargo.toml.in",
    "README.md",
    "build.rs",
    "src/main.rs",
    "kernels/Cargo.toml",
    "kernels/src/lib.rs",
    "kernels/ptx/gpu_kernels.json",
    "kernels/ptx/gpu_kernels.ptx",
    "cuda-stub/Cargo.toml.in",
    "cuda-stub/src/lib.rs",
];

const NAME_PLACEHOLDER: &str = "project-name";

/// Names that cargo refuses for a program, or that the project's own dependencies have.
const TAKEN: [&str; 8] =
    ["build", "cust", "deps", "examples", "gpu-kernels", "incremental", "test", "warplab-cuda-std"];

#[derive(clap::Args)]
pub struct Args {
    /// A folder that is empty or does not exist yet
    dir: PathBuf,
}

#[derive(Serialize)]
pub struct NewProject {
    pub dir: String,
    pub name: String,
    pub files: Vec<String>,
}

pub fn run(Args { dir }: &Args) -> Result<NewProject, Failure> {
    let cannot =
        |error: io::Error| Failure::Input(format!("cannot write {}: {error}", dir.display()));
    fs::create_dir_all(dir).map_err(cannot)?;
    let name = package_name(&dir.canonicalize().map_err(cannot)?);
    let fill = |&(file, text): &(&str, &str)| {
        (file.trim_end_matches(".in").to_owned(), text.replace(NAME_PLACEHOLDER, &name))
    };
    let copy = |&(file, text): &(&str, &str)| (format!("cuda-std/{file}"), text.to_owned());
    let texts: Vec<_> = FILES.iter().map(fill).chain(EDITORS_CUDA_STD.iter().map(copy)).collect();
    if !is_unfinished(dir, &texts).map_err(cannot)? {
        let dir = dir.display();
        return Err(Failure::Input(format!("{dir} is not empty; name a new or an empty folder")));
    }
    for (file, text) in &texts {
        let path = dir.join(file);
        fs::create_dir_all(path.parent().unwrap_or(dir)).map_err(cannot)?;
        warplab_arrays::write_new(&path, text.as_bytes())?;
    }
    let files = texts.into_iter().map(|(file, _)| file).collect();
    Ok(NewProject { dir: dir.display().to_string(), name, files })
}

/// Whether the folder holds some of these files and nothing else, as a failed `new` leaves it.
fn is_unfinished(dir: &Path, texts: &[(String, String)]) -> io::Result<bool> {
    let mut written = 0;
    let entries = WalkDir::new(dir).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| entry.path() != dir.join(".git")) {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type());
        let is_ours = |(file, text): &(String, String)| match dir.join(file) {
            file if file == path => {
                kind.is_file() && fs::read(path).is_ok_and(|found| found == text.as_bytes())
            }
            file => kind.is_dir() && file.starts_with(path),
        };
        if !texts.iter().any(is_ours) {
            return Ok(false);
        }
        written += usize::from(kind.is_file());
    }
    Ok(written < texts.len())
}

/// The folder's name, as far as cargo allows.
fn package_name(dir: &Path) -> String {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && !TAKEN.contains(&name.as_str()) {
        name
    } else {
        format!("cuda-{name}").trim_end_matches('-').to_owned()
    }
}

impl Report for NewProject {
    fn render(&self, page: &mut Page) {
        page.heading(format_args!("Wrote a project to {}. In that folder:", plain(&self.dir)));
        page.field("kernel", "kernels/src/lib.rs");
        page.field("host", "src/main.rs");
        page.field(
            "test",
            "cargo test                  with a GPU\nwarplab exec -- cargo test  on the simulator",
        );
        page.field("more", "README.md");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_name_that_cargo_takes() {
        let names =
            ["My \"GPU\" app", "3d", "cust", "日本"].map(|folder| package_name(Path::new(folder)));
        assert_eq!(names, ["my-gpu-app", "cuda-3d", "cuda-cust", "cuda"]);
    }
}
