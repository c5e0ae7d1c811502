//! Downloads through the ordinary clients, each checked against a pinned SHA-256 sum.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::job::Job;
use crate::error::AtPath;
use crate::{Error, Result, digest, disk, process};

pub(crate) const CONDA_CLIENTS: [&str; 3] = ["micromamba", "mamba", "conda"];
pub(super) const DEBIAN_KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// Installs conda-forge packages at `prefix`, without their dependencies.
/// Each pin is `name=version=build`, a space and the package's sum.
pub(crate) fn conda(job: &Job, prefix: &Path, pins: &[&str]) -> Result<()> {
    #[derive(Deserialize)]
    struct Installed {
        sha256: String,
    }
    let pins: Vec<_> = pins.iter().filter_map(|pin| pin.split_once(' ')).collect();
    let specs = pins.iter().map(|(spec, _)| *spec);
    conda_create(job, prefix, &["--no-deps"].into_iter().chain(specs).collect::<Vec<_>>())?;
    for (spec, sum) in pins {
        // The client has checked the archive against the sum that it notes here.
        let note = prefix.join(format!("conda-meta/{}.json", spec.replace('=', "-")));
        let installed = serde_json::from_str::<Installed>(&disk::read(&note)?);
        expect_sum(spec, &installed.map(|package| package.sha256).unwrap_or_default(), sum)?;
    }
    Ok(())
}

/// Installs conda-forge packages at `prefix`, with all that they need.
pub(super) fn conda_create(job: &Job, prefix: &Path, arguments: &[&str]) -> Result<()> {
    let private = job.scratch().join("conda");
    let mut client = Command::new(process::find(&CONDA_CLIENTS).unwrap_or("conda".into()));
    client.args(["create", "--yes", "--override-channels", "--channel", "conda-forge"]);
    client.arg("--prefix").arg(prefix).args(arguments);
    client.env("MAMBA_ROOT_PREFIX", &private).env("CONDA_PKGS_DIRS", private.join("pkgs"));
    client.env("CONDA_REGISTER_ENVS", "false").env("MAMBA_REGISTER_ENVS", "false");
    disk::remove(prefix)?;
    job.run(&mut client)
}

/// Installs a Rust release through a rustup home of our own, and moves it to `sysroot`.
pub(super) fn rustup(
    job: &Job,
    release: &str,
    commit: &str,
    extras: &[&str],
    sysroot: &Path,
) -> Result<()> {
    let home = job.scratch().join("rustup");
    disk::create_dir(&home)?;
    let mut rustup = Command::new("rustup");
    rustup.args(["toolchain", "install", release, "--profile", "minimal", "--no-self-update"]);
    rustup.args(extras).env("RUSTUP_HOME", &home).env_remove("RUSTUP_TOOLCHAIN");
    job.run(rustup.current_dir(&home))?;
    // rustup has checked each component against the sums in the release's manifest.
    let installed =
        disk::list(&home.join("toolchains"))?.into_iter().find(|dir| is_rust(dir, commit));
    let wrong = || Error::Environment(format!("rustup's {release} is not commit {commit}"));
    disk::replace(&installed.ok_or_else(wrong)?, sysroot)?;
    disk::remove(&home)
}

pub(super) fn is_rust(sysroot: &Path, commit: &str) -> bool {
    let version = process::stdout(Command::new(sysroot.join("bin/rustc")).arg("-vV"));
    version.is_ok_and(|version| version.contains(commit))
}

/// Downloads an archive and unpacks one `member`, with programs that every system has.
pub(super) fn archive_member(job: &Job, url: &str, sum: &str, member: &str) -> Result<PathBuf> {
    let dir = job.scratch().join("archive");
    disk::fresh_dir(&dir)?;
    let options = ["--fail", "--location", "--silent", "--show-error", "--connect-timeout", "20"];
    job.run(
        Command::new("curl").args(options).args(["--output", "download", url]).current_dir(&dir),
    )?;
    checked_file(&dir, "download", sum)?;
    job.run(Command::new("tar").args(["-xf", "download", member]).current_dir(&dir))?;
    Ok(dir.join(member))
}

/// Downloads one wheel for x86-64 Linux and unpacks it. Gives the folder.
///
/// A release may have a `manylinux1` wheel too, with another sum: `sum` is the `manylinux2014` one's.
pub(super) fn wheel(job: &Job, requirement: &str, sum: &str) -> Result<PathBuf> {
    let dir = job.scratch().join("wheel");
    disk::fresh_dir(&dir)?;
    let pip = ["-m", "pip", "download", "--no-deps", "--only-binary", ":all:", requirement];
    job.run(
        Command::new("python3")
            .args(pip)
            .args(["--platform", "manylinux2014_x86_64"])
            .current_dir(&dir),
    )?;
    let wheel = checked_file(&dir, ".whl", sum)?;
    job.run(Command::new("python3").args(["-m", "zipfile", "-e"]).arg(wheel).arg(&dir))?;
    Ok(dir)
}

/// Downloads the upstream archive of a Debian 12 source package, with no need for root.
pub(super) fn debian_source(job: &Job, package: &str, sum: &str) -> Result<PathBuf> {
    let dir = job.scratch().join("apt");
    let apt = |args: &[&str]| {
        let mut apt = Command::new("apt-get");
        for (option, path) in [
            ("Etc::SourceList", "sources.list"),
            ("Etc::SourceParts", "none"),
            ("State::Lists", "lists"),
            ("Cache", "."),
        ] {
            apt.arg(format!("-oDir::{option}={}", dir.join(path).display()));
        }
        job.run(apt.args(args).current_dir(&dir))
    };
    let mut outcome = Err(Error::Environment("apt knows no Debian mirror".into()));
    for mirror in debian_mirrors() {
        disk::create_dir(&dir.join("lists/partial"))?;
        let source = format!("deb-src [signed-by={DEBIAN_KEYRING}] {mirror} bookworm main\n");
        disk::write(&dir.join("sources.list"), source)?;
        outcome = apt(&["update"]).and_then(|()| apt(&["source", "--download-only", package]));
        if outcome.is_ok() {
            break;
        }
    }
    outcome.and_then(|()| checked_file(&dir, ".orig.tar.xz", sum))
}

/// The mirrors that this machine already takes Debian from.
pub(super) fn debian_mirrors() -> Vec<String> {
    const RELEASES: [&str; 8] =
        ["bookworm", "trixie", "forky", "sid", "oldstable", "stable", "testing", "unstable"];
    let format = "$(RELEASE) $(COMPONENT) $(REPO_URI)";
    let list = ["indextargets", "--no-release-info", "--format", format];
    let targets = process::stdout(Command::new("apt-get").args(list)).unwrap_or_default();
    let mut mirrors: Vec<_> = (targets.lines().filter_map(|line| line.split_once(" main ")))
        .filter(|(release, _)| RELEASES.contains(release))
        .map(|(_, mirror)| mirror.to_owned())
        .collect();
    mirrors.sort_by_key(|mirror| (!mirror.contains("debian"), mirror.clone()));
    mirrors.dedup();
    mirrors
}

/// Downloads the source of one crate. Gives the folder.
pub(super) fn crate_source(job: &Job, name: &str, version: &str, sum: &str) -> Result<PathBuf> {
    let project = job.scratch().join("crate");
    disk::fresh_dir(&project)?;
    let manifest = format!(
        "workspace = {{}}\npackage = {{ name = 'fetch', edition = '2021' }}\n\
         lib.path = 'lib.rs'\ndependencies.{name} = '={version}'\n"
    );
    disk::write(&project.join("Cargo.toml"), manifest)?;
    job.run(&mut process::cargo_vendor(&project, &project.join("vendor")))?;
    let source = project.join(format!("vendor/{name}-{version}"));
    // Cargo has checked the archive against the sum that it notes here.
    let note: serde_json::Value =
        serde_json::from_str(&disk::read(&source.join(".cargo-checksum.json"))?)
            .unwrap_or_default();
    expect_sum(name, note["package"].as_str().unwrap_or_default(), sum)?;
    Ok(source)
}

/// The file in `dir` whose name has this ending. A wrong one is removed, so the next run retries.
pub(super) fn checked_file(dir: &Path, ending: &str, sum: &str) -> Result<PathBuf> {
    let file = disk::list(dir)?.into_iter().find(|file| file.to_string_lossy().ends_with(ending));
    let file =
        file.ok_or_else(|| Error::Environment(format!("no {ending} file was downloaded")))?;
    let found = digest::of_bytes(&fs::read(&file).at("read", &file)?);
    if found != sum {
        disk::remove(&file)?;
    }
    expect_sum(&file.file_name().unwrap_or_default().to_string_lossy(), &found, sum).map(|()| file)
}

fn expect_sum(what: &str, found: &str, expected: &str) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::Environment(format!(
        "{what} has the SHA-256 sum {found}, not the pinned {expected}; check your mirror or proxy"
    )))
}
