//! A fault in a kernel, or a race between streams, in one form for the report.

use super::provenance;
use crate::render::ci::{Level, Problem};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use warplab::internal::{Colour, SourceFile, Sources, worded};
use warplab_driver::{Found, Launched, Party, StreamRace};
use warplab_grid::grouped;
use warplab_sim::finding::{Kind, Severity, Source, Wording};

pub struct ExecFinding {
    pub kind: Kind,
    pub severity: Severity,
    /// A race between two copies has neither of these.
    pub kernel: Option<String>,
    pub source: Option<Source>,
    /// What `--allow` may name: the kernel or, in a race between streams, either kernel or call.
    pub culprits: Vec<String>,
    pub launches: u64,
    pub allowed: bool,
    wording: Wording,
    sources: Option<Sources>,
    json: Value,
}

impl ExecFinding {
    pub fn in_kernel(Found { mut finding, launch, launches }: Found) -> Self {
        let program = &launch.program.provenance.name;
        for source in finding.sources_mut().filter(|source| source.file == Source::PTX) {
            source.file.clone_from(program);
        }
        let (mut wording, mut json) = (finding.wording(), json!(finding));
        wording.notes.push(format!("launched with {launch}"));
        (json["program"], json["launch"]) = (json!(program), json!(*launch));
        Self {
            kind: finding.kind(),
            severity: finding.severity(),
            culprits: vec![finding.kernel.clone()],
            kernel: Some(finding.kernel),
            source: Some(finding.source),
            launches,
            allowed: false,
            wording,
            sources: Some(sources(&launch)),
            json,
        }
    }

    pub fn between_streams(race: StreamRace) -> Self {
        let ((main, other), wording) = (race.main_and_other(), race.wording());
        let (kind, severity, launch) =
            (Kind::DataRace, Severity::Error, main.operation.launch.as_deref());
        let culprit =
            |side: &Party| side.operation.kernel.clone().unwrap_or(side.operation.call.to_string());
        let json = json!({
            "kind": kind,
            "severity": severity,
            "message": wording.title,
            "notes": wording.notes,
            "help": wording.help,
            "kernel": main.operation.kernel,
            "block": null,
            "thread": null,
            "source": main.source,
            "count": race.count,
            "last": null,
            "detail": race,
            "program": launch.map(|launch| &launch.program.provenance.name),
            "launch": launch,
        });
        Self {
            kind,
            severity,
            kernel: main.operation.kernel.clone(),
            source: main.source.clone(),
            culprits: [main, other].map(culprit).into(),
            launches: race.count,
            allowed: false,
            wording,
            sources: launch.map(sources),
            json,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn file(&self) -> Option<SourceFile<'_>> {
        self.sources.as_ref()?.open(&self.source.as_ref()?.file)
    }

    pub fn diagnostic(&self) -> String {
        let grade = (self.severity, self.kind);
        worded(&self.wording, grade, self.source.as_ref(), self.sources.as_ref(), Colour::On)
    }

    pub fn repeats(&self) -> String {
        match self.culprits.len() {
            1 => format!("The same in {} launches.", grouped(self.launches)),
            _ => format!("The same {} times.", grouped(self.launches)),
        }
    }

    pub fn problem(&self) -> Problem {
        let level = match self.is_error() {
            _ if self.allowed => Level::Allowed,
            true => Level::Error,
            false => Level::Warning,
        };
        let path = self.file().and_then(|file| std::fs::canonicalize(file.path).ok());
        Problem {
            message: format!("`{}`: {}", self.culprits[0], self.wording.title),
            place: path.zip(self.source.as_ref().map(|source| source.line)),
            ..Problem::new(level, self.kind.name(), &self.diagnostic())
        }
    }
}

impl Serialize for ExecFinding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = self.json.clone();
        (json["launches"], json["allowed"]) = (self.launches.into(), self.allowed.into());
        json.serialize(serializer)
    }
}

fn sources(Launched { program, .. }: &Launched) -> Sources {
    provenance::sources(&program.provenance.name, &program.text, program.provenance.is_file)
}
