//! The known slips: where an answer could hold each, and the edit that would undo it.

mod built_ins;
mod guards;
mod operators;
mod variables;

use super::Kind;
use super::outline::{Bytes, Outline, Site};

pub struct Suspect {
    pub kind: Kind,
    /// What to tell the learner, if the edits prove it.
    pub message: String,
    pub edits: Vec<Edit>,
}

/// A whole expression and another for it or, where `bytes` is empty, a statement to add.
#[derive(Clone, PartialEq)]
pub struct Edit {
    pub bytes: Bytes,
    pub text: String,
    /// The part to point at.
    pub shown: Bytes,
}

impl Edit {
    fn whole(site: &Site, text: String) -> Self {
        Self { bytes: site.bytes.clone(), text, shown: site.bytes.clone() }
    }

    fn part(outline: &Outline, site: &Site, part: &Bytes, text: &str) -> Self {
        let before = outline.text(&(site.bytes.start..part.start));
        let after = outline.text(&(part.end..site.bytes.end));
        Self { shown: part.clone(), ..Self::whole(site, format!("{before}{text}{after}")) }
    }
}

#[derive(Default)]
struct Suspects(Vec<Suspect>);

impl Suspects {
    fn add(&mut self, kind: Kind, message: String, edits: Vec<Edit>) {
        if !edits.is_empty() && !self.0.iter().any(|known| known.edits == edits) {
            self.0.push(Suspect { kind, message, edits });
        }
    }

    /// Whoever makes a slip once tends to make it wherever they can.
    fn add_repeats(&mut self) {
        let mut repeats: Vec<Suspect> = Vec::new();
        for Suspect { kind, message, edits } in self.0.iter().filter(|it| it.edits.len() == 1) {
            match repeats.iter_mut().find(|known| known.message == *message) {
                Some(known) => known.edits.extend(edits.clone()),
                None => repeats.push(Suspect {
                    kind: *kind,
                    message: message.clone(),
                    edits: edits.clone(),
                }),
            }
        }
        for Suspect { kind, message, edits } in repeats {
            // A barrier after every statement would mend a race, and teach nothing.
            if !matches!(kind, Kind::MissingBarrier | Kind::MissingGuard) {
                self.add(kind, message, edits);
            }
        }
    }
}

/// The likelier kinds first, and of a kind the smaller edits. A thread that is not waited for always leaves a finding.
pub fn all(outline: &Outline, has_findings: bool) -> Vec<Suspect> {
    let mut suspects = Suspects::default();
    built_ins::add(outline, &mut suspects);
    variables::add(outline, &mut suspects);
    operators::add(outline, &mut suspects);
    guards::add_guards(outline, &mut suspects);
    if has_findings {
        guards::add_barriers(outline, &mut suspects);
        guards::add_early_returns(outline, &mut suspects);
    }
    suspects.add_repeats();
    suspects.0.sort_by_key(|suspect| (suspect.kind, suspect.edits.len()));
    suspects.0
}
