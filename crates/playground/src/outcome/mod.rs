//! What the page shows of a launch that ran. `web/src/types.d.ts` declares the same fields.

mod figures;
pub mod lead;
pub mod map;
pub mod places;

pub use figures::{Figure, figures};

use serde::Serialize;
use warplab::internal::Observed;
use warplab_grid::counted;

#[derive(Serialize)]
pub struct Outcome {
    pub verdicts: Vec<Verdict>,
    pub figures: Vec<Figure>,
    pub map: Option<map::Map>,
    pub picture: warplab_picture::View,
}

/// The answer to one question about the launch.
#[derive(Serialize)]
pub struct Verdict {
    pub question: &'static str,
    pub answer: String,
    pub detail: String,
    pub tone: Tone,
    pub pointer: Option<Pointer>,
}

/// The way to the part of the picture that explains a verdict.
#[derive(Serialize)]
pub struct Pointer {
    /// Its id in the picture.
    pub section: &'static str,
    pub label: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Good,
    Plain,
    Doubtful,
    Bad,
}

impl Verdict {
    pub fn new(
        tone: Tone,
        question: &'static str,
        answer: impl ToString,
        detail: impl ToString,
    ) -> Self {
        Self {
            question,
            answer: answer.to_string(),
            detail: detail.to_string(),
            tone,
            pointer: None,
        }
    }

    pub fn of_checks(observed: &Observed) -> Self {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            observed.findings.iter().partition(|finding| finding.is_error());
        let (tone, found, noun) = match (errors.is_empty(), warnings.is_empty()) {
            (true, true) => {
                return Self::new(
                    Tone::Good,
                    "Findings",
                    "none",
                    "no overrun, race or split barrier",
                );
            }
            (true, false) => (Tone::Doubtful, warnings, "warning"),
            (false, _) => (Tone::Bad, errors, "error"),
        };
        Self::new(tone, "Findings", counted(found.len() as u64, noun), found[0].wording().title)
    }
}

impl Outcome {
    /// Each verdict and figure on a line of its own, as `Missed: 55 elements, columns 32 to 36`.
    pub fn lines(&self) -> Vec<String> {
        let verdicts =
            self.verdicts.iter().map(|it| format!("{}: {}, {}", it.question, it.answer, it.detail));
        let figures =
            self.figures.iter().map(|it| format!("{}: {}, {}", it.name, it.value, it.note));
        verdicts.chain(figures).collect()
    }
}
