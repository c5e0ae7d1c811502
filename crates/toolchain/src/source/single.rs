//! One `.rs` file as a crate of its own, on cuda_std alone.

use std::collections::BTreeMap;
use std::path::Path;

use super::KernelCrate;
use super::files::{self, Files};
use crate::error::Result;

impl KernelCrate {
    pub(crate) fn open_file(path: &Path) -> Result<Self> {
        let name = file_name(path);
        let mut files = Files::new();
        files::add_rust(&mut files, path.parent().unwrap_or(path), name.clone())?;
        let text = warplab_text::decode(&files.remove(&name).unwrap_or_default());
        let mut kernels = Self::from_text(path, &text);
        kernels.files.extend(files);
        Ok(kernels)
    }

    /// With more code after the file's own, so that none of its lines moves.
    pub(crate) fn followed_by(mut self, appendix: &str) -> Self {
        let source = self.single_file.as_ref().and_then(|name| self.files.get_mut(name));
        if let Some(source) = source.filter(|_| !appendix.is_empty()) {
            source.extend(format!("\n{appendix}").bytes());
        }
        self
    }

    pub(crate) fn from_text(path: &Path, text: &str) -> Self {
        let name = file_name(path);
        let mut source = text.to_owned();
        // A file may use `alloc` with no word. At the end, the line moves no other.
        if ["alloc::", "printf", "assert_"].iter().any(|sign| source.contains(sign))
            && !source.contains("extern crate alloc")
        {
            source += "\nextern crate alloc;\n";
        }
        let lib_path = name.as_str();
        let manifest = toml::toml! {
            package = { name = "kernel", version = "0.0.0", edition = "2021", build = false }
            lib = { path = lib_path }
            dependencies = { cuda_std = "=0.2.2" }
        };
        Self {
            dir: path.parent().unwrap_or(path).to_owned(),
            root: path.to_owned(),
            name: "kernel".into(),
            manifests: BTreeMap::from([(String::new(), manifest)]),
            files: Files::from([(name.clone(), source.into_bytes())]),
            single_file: Some(name),
            users_lock: None,
            lints: None,
        }
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
