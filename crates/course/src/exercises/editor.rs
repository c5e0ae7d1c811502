//! The `Cargo.toml` that shows an editor a learner's folder.

use super::{Course, Error, cannot};
use std::fs;
use std::path::Path;

/// Today's, and then each that a release wrote.
const TEMPLATES: [&str; 2] = [include_str!("editor.toml"), include_str!("editor-0.1.0.toml")];

/// Writes the manifest, or brings one that warplab wrote up to date. An edited one is the learner's.
/// The manifest comes last, so that a run that was cut short is finished by the next.
pub fn furnish(folder: &Path, course: &Course) -> Result<(), Error> {
    let (manifest, library) = (folder.join("Cargo.toml"), folder.join(".cuda-std"));
    let old = warplab_text::read(&manifest).ok().map(|text| text.replace('\r', ""));
    let mut targets = match old.as_deref().map(targets_of) {
        Some(Some(targets)) => targets,
        None if !manifest.exists() => Vec::new(),
        _ => return Ok(()),
    };
    // Those of a teacher's exercises stay, though this command may not have been told of them.
    targets.retain(|(_, file)| folder.join(file).exists());
    for exercise in &course.exercises {
        if targets.iter().all(|(name, _)| *name != exercise.name) {
            let file = exercise.file_in(folder);
            let file = file.file_name().unwrap_or_default().display().to_string();
            targets.push((exercise.name.clone(), file));
        }
    }
    let new = filled(TEMPLATES[0], &targets);
    if old.as_ref() == Some(&new) {
        return Ok(());
    }
    fs::create_dir_all(library.join("src")).map_err(|cause| cannot("make", &library, cause))?;
    for (name, text) in warplab_toolchain::EDITORS_CUDA_STD {
        warplab_arrays::write_new(&library.join(name), text.as_bytes())?;
    }
    Ok(warplab_arrays::write_whole(&manifest, |out| out.write_all(new.as_bytes()))?)
}

/// The name and the file of each target, if the manifest is just as warplab wrote it.
fn targets_of(manifest: &str) -> Option<Vec<(String, String)>> {
    let table: toml::Table = toml::from_str(manifest).ok()?;
    let target = |target: &toml::Value| {
        Some((target.get("name")?.as_str()?.to_owned(), target.get("path")?.as_str()?.to_owned()))
    };
    let targets: Vec<_> =
        table.get("example")?.as_array()?.iter().map(target).collect::<Option<_>>()?;
    TEMPLATES.iter().any(|template| filled(template, &targets) == manifest).then_some(targets)
}

fn filled(template: &str, targets: &[(String, String)]) -> String {
    let line = |(name, file): &(String, String)| {
        format!("    {{ name = \"{name}\", path = \"{file}\", crate-type = [\"lib\"] }},\n")
    };
    let lines: String = targets.iter().map(line).collect();
    template.replace('\r', "").replace("EXAMPLES", &format!("[\n{lines}]"))
}
