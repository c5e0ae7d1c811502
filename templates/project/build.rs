//! Brings the PTX up to date with the kernels' source, or fails: stale PTX never runs.

use sha2::{Digest, Sha256};
use std::error::Error;
use std::fs;
use std::process::{Command, ExitCode};

/// It names each file that the PTX was compiled from, with its hash.
const RECORD: &str = "kernels/ptx/gpu_kernels.json";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    for path in ["kernels", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={path}");
    }
    let built = Command::new("warplab").args(["build", "kernels"]).status();
    match built {
        Ok(status) if status.success() => {}
        // warplab has said why.
        Ok(_) => return Ok(ExitCode::FAILURE),
        Err(_) => println!("cargo::rerun-if-env-changed=PATH"),
    }

    let unreadable = format!("cannot read the files in {RECORD}; run `warplab build --force`");
    let record: serde_json::Value = serde_json::from_slice(&fs::read(RECORD).unwrap_or_default())
        .map_err(|_| unreadable.as_str())?;
    for (name, hash) in record["files"].as_object().ok_or(unreadable)? {
        let path = format!("kernels/{name}");
        println!("cargo::rerun-if-changed={path}");
        if built.is_err() && *hash != hash_of(&path) {
            println!("cargo::error={path} has changed. Put warplab on the PATH to compile it");
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn hash_of(path: &str) -> String {
    let mut bytes = fs::read(path).unwrap_or_default();
    bytes.retain(|&byte| byte != b'\r');
    format!("{:x}", Sha256::digest(bytes))
}
