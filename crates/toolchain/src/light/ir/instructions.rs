//! The instructions whose meaning LLVM's GPU back end would lose.

use super::syntax::with_attribute;

/// The words of PTX at which threads meet.
const MEETINGS: [&str; 5] = ["sync", "bar", "activemask", "vote", "shfl"];

/// Each float type, with libdevice's remainder for it.
const REMAINDERS: [(&str, &str); 2] = [("float", "__nv_fmodf"), ("double", "__nv_fmod")];

pub(super) fn mended(line: String) -> String {
    let (instruction, place) = line.split_at(line.find(", !dbg ").unwrap_or(line.len()));
    let callee = instruction.split_once("call ").map(|(_, call)| call).unwrap_or_default();
    let meets = callee.contains(" asm ") && MEETINGS.iter().any(|word| callee.contains(word));
    if meets || calls_pointer(callee) {
        // No pass copies a convergent call into the arms of a branch.
        return with_attribute(instruction, "convergent") + place;
    }
    if instruction.starts_with("  fence syncscope(\"singlethread\")") {
        // `compiler_fence` is for the optimiser alone, and the back end refuses it.
        return format!("  call void asm sideeffect \"\", \"~{{memory}}\"(){place}");
    }
    let place = place.strip_prefix(", !dbg ").and_then(|rest| rest.split(',').next());
    let place = place.map(|node| format!(", !dbg {node}")).unwrap_or_default();
    let edited = exact_remainder(instruction).map(|call| call + &place);
    edited.or_else(|| with_fences(instruction, &place)).unwrap_or(line)
}

fn calls_pointer(callee: &str) -> bool {
    let mut before_brackets = callee.split('(').filter_map(|part| part.rsplit(' ').next());
    callee.contains('(')
        && !callee.contains(" asm ")
        && before_brackets
            .find(|word| word.starts_with(['%', '@']))
            .is_some_and(|it| it.starts_with('%'))
}

/// The back end computes `x % y` as `x - trunc(x / y) * y`, which is far off for a large `x`.
fn exact_remainder(instruction: &str) -> Option<String> {
    let (result, operands) = instruction.split_once(" = frem ")?;
    let (kind, operands) = operands.split_once(' ')?;
    let (_, function) = REMAINDERS.iter().find(|(known, _)| *known == kind)?;
    let (x, y) = operands.split_once(", ")?;
    Some(format!("{result} = call {kind} @{function}({kind} {x}, {kind} {y})"))
}

pub(super) fn missing_declarations(module: &str) -> String {
    let declaration = |(kind, function): (&str, &str)| {
        let call = format!("@{function}(");
        let is_declared =
            module.lines().any(|line| line.starts_with("declare") && line.contains(&call));
        (module.contains(&call) && !is_declared)
            .then(|| format!("declare {kind} {call}{kind}, {kind})\n"))
    };
    REMAINDERS.into_iter().filter_map(declaration).collect()
}

/// The back end writes every read-modify-write as a relaxed one, whatever its ordering.
fn with_fences(instruction: &str, place: &str) -> Option<String> {
    instruction.split_once(" = atomicrmw ")?;
    let (operation, alignment) = instruction.rsplit_once(", align ")?;
    let (operation, ordering) = operation.rsplit_once(' ')?;
    let (before, after) = match ordering {
        "acquire" => (None, Some("acquire")),
        "release" => (Some("release"), None),
        "acq_rel" => (Some("release"), Some("acquire")),
        "seq_cst" => (Some("seq_cst"), Some("acquire")),
        _ => return None,
    };
    let fence = |ordering| format!("  fence syncscope(\"device\") {ordering}{place}");
    let relaxed = format!("{operation} monotonic, align {alignment}{place}");
    let lines = [before.map(fence), Some(relaxed), after.map(fence)];
    Some(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_keeps_its_meaning_and_its_line() {
        for (written, expected) in [
            (
                r#"  call void asm sideeffect "bar.sync 0;", "~{memory}"() #3, !dbg !7, !srcloc !8"#,
                r#"  call void asm sideeffect "bar.sync 0;", "~{memory}"() convergent #3, !dbg !7, !srcloc !8"#,
            ),
            (
                "  %r = call i32 %f(ptr align(4) %p), !dbg !7",
                "  %r = call i32 %f(ptr align(4) %p) convergent, !dbg !7",
            ),
            ("  %r = call i32 @f(ptr %p), !dbg !7", "  %r = call i32 @f(ptr %p), !dbg !7"),
            (
                "  %r = frem float %x, 2.0, !dbg !7",
                "  %r = call float @__nv_fmodf(float %x, float 2.0), !dbg !7",
            ),
            (
                "  %r = atomicrmw add ptr %p, i32 1 release, align 4, !dbg !7",
                "  fence syncscope(\"device\") release, !dbg !7\n  %r = atomicrmw add ptr %p, i32 1 monotonic, align 4, !dbg !7",
            ),
        ] {
            assert_eq!(mended(written.into()), expected);
        }
    }
}
