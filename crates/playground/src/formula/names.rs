//! The names that a formula may use.

use super::expr::{Expr, Size, Variable};
use warplab_grid::Axis;

pub fn axis(name: &str) -> Option<Axis> {
    Axis::ALL.into_iter().find(|axis| axis.to_string() == name)
}

/// `thread_idx`, or `thread_idx_x` with its axis.
pub fn variable(name: &str) -> Option<(Variable, Option<Axis>)> {
    Variable::ALL.into_iter().find_map(|variable| match name.strip_prefix(variable.name())? {
        "" => Some((variable, None)),
        rest => Some((variable, Some(axis(rest.strip_prefix('_')?)?))),
    })
}

/// Any other name. `known` are the coordinates that have a value by now.
pub fn plain(name: &str, known: &[Axis]) -> Result<Expr, String> {
    if let Some(size) = Size::ALL.into_iter().find(|size| size.name() == name) {
        return Ok(Expr::Size(size));
    }
    match (name, axis(name)) {
        ("true" | "false", _) => Ok(Expr::Truth(name == "true")),
        (_, Some(axis)) if known.contains(&axis) => Ok(Expr::Coordinate(axis)),
        (_, Some(_)) => Err(format!(
            "`{name}` has no value here. A formula can use only the coordinates above it"
        )),
        _ => Err(unknown(name, known)),
    }
}

fn unknown(name: &str, known: &[Axis]) -> String {
    let squashed = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let mut names: Vec<String> = Variable::ALL.map(|it| it.name().into()).into();
    names.extend(Size::ALL.map(|it| it.name().into()));
    names.extend(known.iter().map(Axis::to_string));
    match names.iter().find(|right| squashed(right) == squashed(name)) {
        Some(right) => format!("it is spelt `{right}`"),
        None => format!("`{name}` is unknown. The names are {}", names.join(", ")),
    }
}
