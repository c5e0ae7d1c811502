//! Advice for text that is good Rust, or nearly, but is not what a box takes.

use super::expr::Type;
use super::{Mistake, mistake, names};
use warplab_grid::Axis;

/// Refuses a formula that starts as the whole line of a kernel would.
pub fn whole_line(formula: &str, wanted: Type) -> Result<(), Mistake> {
    let text = formula.trim();
    let start = formula.len() - formula.trim_start().len();
    let marking = |length: usize, message: &str| mistake(start..start + length, message);
    let unstarred = text.trim_start_matches(['*', ' ']);
    let end = unstarred.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let (word, rest) = unstarred.split_at(end.unwrap_or(unstarred.len()));
    let (through_word, rest) = (text.len() - rest.len(), rest.trim_start());
    let assigns = rest.starts_with("+=") || rest.starts_with('=') && !rest.starts_with("==");
    // In a guard, `x = 2` is more likely a comparison.
    let is_target = word == "guard" || wanted == Type::Number && !word.is_empty();
    let is_element = word == "data" || rest.starts_with('[') || text.starts_with('*');
    match word {
        "" => Ok(()),
        "data" if wanted == Type::Truth => {
            marking(through_word, "a formula reads no array: test the coordinates, as in `x < n`")
        }
        _ if wanted == Type::Number && is_element => marking(
            through_word,
            "type only the offset, which is what stands in the brackets. The box does the write",
        ),
        _ if word == "let" || assigns && is_target => marking(
            text.find('=').map_or(through_word, |at| at + 1),
            "type only what follows the `=`, with no `;`. The box writes the rest of the line",
        ),
        "if" | "while" if wanted == Type::Truth && !text.contains("else") => marking(
            through_word,
            "type only the condition under which a thread writes. The box adds `if` and the braces",
        ),
        _ => Ok(()),
    }
}

impl Mistake {
    /// If it marks a coordinate that a kernel with `rank` axes lacks, says that instead.
    pub fn in_rank(self, formula: &str, rank: usize) -> Self {
        let lacked = names::axis(&formula[self.span.clone()]).filter(|&it| it as usize >= rank);
        let Some(axis) = lacked else { return self };
        let (shape, has) = if rank == 1 { ("vector", "`x`") } else { ("matrix", "`x` and `y`") };
        let size = if axis == Axis::Y { "37x11" } else { "10x6x4" };
        let message = format!(
            "a {shape} has no `{axis}`, only {has}. Leave it out, or give a size such as {size}"
        );
        Self { message, ..self }
    }
}
