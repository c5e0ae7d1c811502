//! `warplab learn`

mod class;
mod compiler;
mod feedback;
mod folder;
mod launch;
mod marks;
mod teacher;

use crate::support::{Finish, root, warplab};
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// An empty working directory.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("Zoë's home ").tempdir().unwrap())
    }

    fn with_course() -> Self {
        let home = Self::new();
        home.learn("init").json(0);
        home
    }

    fn learn(&self, words: &str) -> Command {
        let mut command = warplab(&format!("learn {words}"));
        command.current_dir(self.0.path()).env_remove("WARPLAB_EXERCISES");
        command
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn status(&self, name: &str) -> Value {
        named(&self.learn("list").json(0)["exercises"], name)["status"].clone()
    }

    /// A teacher's exercise `extra/50_checked`, which is release 0.1.0's `guard` under another name.
    fn add_exercise(&self) {
        for file in ["exercise.toml", "task.rs", "solution.rs"] {
            let sample = root().join("tests/learn/format-1/50_checked").join(file);
            let text = fs::read_to_string(sample).unwrap().replace("\r\n", "\n");
            self.write(&format!("extra/50_checked/{file}"), &text);
        }
    }
}

fn shipped(file: &str) -> String {
    fs::read_to_string(root().join("exercises").join(file)).unwrap().replace("\r\n", "\n")
}

#[track_caller]
fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).expect(name)
}
