//! The keys of an `exercise.toml` that do nothing, though their author thinks that they do.

use super::case::{Case, Start};
use super::spec::Spec;
use serde::de::DeserializeOwned;
use warplab_arrays::ElementType;

/// Reads `text`, with a warning for each key that no field took.
pub fn read<T: DeserializeOwned>(text: &str) -> Result<(T, Vec<String>), String> {
    let mut warnings = Vec::new();
    let reader = toml::Deserializer::parse(text).map_err(|error| error.to_string())?;
    let read = serde_ignored::deserialize(reader, |path| {
        warnings.push(format!("`{}` does nothing: no key there has that name", dotted(&path)));
    });
    match read {
        Ok(read) => Ok((read, warnings)),
        // A key is often missing because it is misspelt.
        Err(error) => Err(error.to_string() + &warnings.join("\n")),
    }
}

/// As in `params[2].strat`, counted from 1 as cases are.
fn dotted(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path::*;
    match path {
        Root => String::new(),
        Seq { parent, index } => format!("{}[{}]", dotted(parent), index + 1),
        Map { parent: Root, key } => key.clone(),
        Map { parent, key } => format!("{}.{key}", dotted(parent)),
        Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => dotted(parent),
    }
}

/// Keys that are known, and that nothing in this exercise uses.
pub fn unused(spec: &Spec, written: &toml::Table) -> Vec<String> {
    let arrays = || spec.all_cases().flat_map(Case::arrays);
    let values = spec.all_cases().flat_map(|case| &case.unused);
    let mut warnings: Vec<_> = values
        .map(|key| {
            format!("a case's `{key}` does nothing: no number parameter or shape has that name")
        })
        .collect();
    for param in written.get("params").and_then(|it| it.as_array()).into_iter().flatten() {
        let name = param.get("name").and_then(|it| it.as_str()).unwrap_or_default();
        let Some(array) = arrays().find(|array| array.name == name) else { continue };
        if param.get("range").is_some() && array.start != Start::Random {
            warnings.push(format!(
                "`range` does nothing for `{name}`, which does not start as `random`"
            ));
        }
    }
    let is_float = |element| matches!(element, ElementType::F32 | ElementType::F64);
    if spec.tolerance > 0.0 && !arrays().any(|array| array.is_output && is_float(array.element)) {
        warnings.push("`tolerance` does nothing: no output is `f32` or `f64`".into());
    }
    warnings.sort();
    warnings.dedup();
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exercises::Course;

    const SPEC: &str = r#"
        format = 2
        title = "Copy"
        task-verdict = "unwritten"
        params = [
            { name = "a", type = "&[u8]", shape = ["n"] },
            { name = "out", type = "*mut u8", shape = ["n"] },
        ]
        cases = [{ n = 5 }]
        launch = { takes = ["n"] }
        budgets.thread-reads = { most = 1, why = "Once." }
    "#;

    #[test]
    fn each_key_that_does_nothing_is_named() {
        assert_eq!(Spec::parse(SPEC).unwrap().warnings, [""; 0]);
        for (before, key, warning) in [
            ("title", "hint = []\n", "`hint` does nothing"),
            ("title", "tolerance = 0.1\n", "`tolerance` does nothing"),
            ("name = \"out\"", "strat = 'zeros', ", "`params[2].strat` does nothing"),
            ("name = \"out\"", "range = [0, 1], ", "`range` does nothing for `out`"),
            ("takes", "whole_warps = true, ", "`launch.whole_warps` does nothing"),
            ("most", "least = 1, ", ".least` does nothing"),
            ("n = 5", "m = 1, ", "a case's `m` does nothing"),
            ("n = 5", "a = 1, ", "a case's `a` does nothing"),
        ] {
            let spec = Spec::parse(&SPEC.replacen(before, &format!("{key}{before}"), 1)).unwrap();
            assert!(
                matches!(&spec.warnings[..], [it] if it.contains(warning)),
                "{:?}",
                spec.warnings
            );
        }
    }

    #[test]
    fn no_built_in_exercise_has_one() {
        assert_eq!(Course::load(None).unwrap().warnings().collect::<Vec<_>>(), [""; 0]);
    }
}
