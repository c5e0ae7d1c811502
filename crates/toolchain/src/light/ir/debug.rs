//! Keeps the user's functions as they were written, with every variable in memory. Libraries are
//! still optimised, so that a debug build runs at a useful speed.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::syntax::defined_name;
use crate::source::paths;

/// The module's metadata: each node's text, by its `!number`.
struct Metadata<'a>(HashMap<&'a str, &'a str>);

pub(in crate::light) fn for_debugging(
    linked: &str,
    is_users_file: &dyn Fn(&str) -> bool,
) -> String {
    let nodes = linked.lines().filter(|line| line.starts_with('!'));
    let metadata = Metadata(nodes.filter_map(|line| line.split_once(" = ")).collect());
    let ends = metadata.scope_ends();
    let is_users = |line: &&str| {
        line.starts_with("define ") && metadata.file_of(line).is_some_and(|it| is_users_file(&it))
    };
    let users: HashSet<_> = linked.lines().filter(is_users).filter_map(defined_name).collect();
    let plain: Vec<_> = linked.lines().map(|line| without_inlining(line, &users)).collect();
    let mut lines = plain.iter().map(|line| &**line);
    let mut text = String::with_capacity(linked.len());
    while let Some(line) = lines.next() {
        if is_users(&line) {
            text += &as_written(line, lines.by_ref().take_while(|line| *line != "}").collect());
        } else if line.starts_with('!') && line.contains("!DILocalVariable(name: \"") {
            text += &with_scope_end(line, &ends).unwrap_or(line.into());
        } else {
            text += line;
        }
        text += "\n";
    }
    text
}

impl<'a> Metadata<'a> {
    fn file_of(&self, head: &str) -> Option<String> {
        let subprogram = head.rsplit_once(" !dbg ")?.1.split(' ').next()?;
        let file = self.0.get(field(self.0.get(subprogram)?, "file")?)?;
        let mut strings = file.split('"').skip(1).step_by(2).map(unescaped);
        let (name, folder) = (strings.next()?, strings.next()?);
        let is_whole = name.starts_with('/') || folder.is_empty();
        let path = if is_whole { name } else { format!("{folder}/{name}") };
        Some(paths::tidy(&path.replace('\\', "/")))
    }

    /// The last line and column of each scope.
    fn scope_ends(&self) -> HashMap<&'a str, (u32, u32)> {
        let mut ends = HashMap::new();
        for &location in self.0.values().filter(|node| node.contains("!DILocation(")) {
            let number = |name| field(location, name).and_then(|it| it.parse().ok()).unwrap_or(0);
            let place = (number("line"), number("column"));
            let outer = |scope: &&str| {
                field(self.0.get(*scope).filter(|node| node.contains("!DILexicalBlock"))?, "scope")
            };
            for scope in std::iter::successors(field(location, "scope"), outer) {
                let end = ends.entry(scope).or_insert(place);
                *end = place.max(*end);
            }
        }
        ends
    }
}

/// rustc repeats `#[inline(always)]` among the attributes of each call.
fn without_inlining<'a>(line: &'a str, users: &HashSet<&str>) -> Cow<'a, str> {
    let names_users =
        || line.starts_with("  ") && defined_name(line).is_some_and(|it| users.contains(it));
    match line.rsplit_once(") #").filter(|_| names_users()) {
        Some((call, rest)) => {
            format!("{call}){}", rest.trim_start_matches(|c: char| c.is_ascii_digit())).into()
        }
        None => line.into(),
    }
}

/// PTX's DWARF gives a scope one range of code, which takes in whatever lies between its blocks.
/// So a variable's name says where in the source its scope ends: `total@12:6`.
fn with_scope_end(variable: &str, ends: &HashMap<&str, (u32, u32)>) -> Option<String> {
    let (line, column) = ends.get(field(variable, "scope")?)?;
    Some(variable.replacen("\", ", &format!("@{line}:{column}\", "), 1))
}

/// The function, with no optimising and no inlining. A variable that it has by reference would
/// have no place in DWARF, so the reference gets one.
fn as_written(head: &str, body: Vec<&str>) -> String {
    let (start, rest) = head.rsplit_once(" #").unwrap_or((head, ""));
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let mut lines = vec![format!("{start} noinline optnone nounwind{rest}")];
    let mut slots = Vec::new();
    for line in body {
        let declared = line.trim().strip_prefix("#dbg_declare(ptr ");
        let is_parameter = |(name, _): &(&str, &str)| {
            [',', ')'].iter().any(|end| head.contains(&format!(" {name}{end}")))
        };
        match declared.and_then(|it| it.split_once(", ")).filter(is_parameter) {
            None => lines.push(line.into()),
            Some((name, rest)) => {
                let slot = format!("%warplab.reference{}", slots.len());
                let rest = rest.replacen("!DIExpression(", "!DIExpression(DW_OP_deref, ", 1);
                lines.push(format!("    #dbg_declare(ptr {slot}, {}", rest.replace(", )", ")")));
                slots.push(format!("  {slot} = alloca ptr\n  store ptr {name}, ptr {slot}"));
            }
        }
    }
    let entry = 1 + usize::from(lines.get(1).is_some_and(|line| !line.starts_with(' ')));
    lines.splice(entry..entry, slots);
    lines.join("\n") + "\n}"
}

/// The value of `name: value` in a node.
fn field<'a>(node: &'a str, name: &str) -> Option<&'a str> {
    node.split(['(', ',', ')']).find_map(|part| part.trim().strip_prefix(name)?.strip_prefix(": "))
}

/// LLVM writes a byte that is not plain ASCII as `\` and two hex digits.
fn unescaped(text: &str) -> String {
    let text = text.replace("\\\\", "\\5C");
    let mut parts = text.split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_users_functions_are_kept_as_written() {
        let linked = r#"define void @mine(ptr %p) unnamed_addr #2 !dbg !1 {
start:
    #dbg_declare(ptr %p, !6, !DIExpression(), !7)
}
define void @theirs() unnamed_addr #2 !dbg !3 {
}
!1 = distinct !DISubprogram(name: "mine", file: !2, line: 1)
!2 = !DIFile(filename: "src/caf\C3\A9.rs", directory: ".")
!3 = distinct !DISubprogram(name: "theirs", file: !4, line: 1)
!4 = !DIFile(filename: "src/caf\C3\A9.rs", directory: "/cargo/registry/src/a-1.0.0")
!5 = distinct !DILexicalBlock(scope: !1, file: !2, line: 2)
!6 = !DILocalVariable(name: "p", arg: 1, scope: !1, file: !2, line: 1)
!7 = !DILocation(line: 4, column: 9, scope: !5)
"#;
        let edited = for_debugging(linked, &|file| file == "src/café.rs");
        for part in [
            "@mine(ptr %p) unnamed_addr noinline optnone nounwind !dbg !1 {\nstart:\n  %warplab",
            "#dbg_declare(ptr %warplab.reference0, !6, !DIExpression(DW_OP_deref), !7)",
            "@theirs() unnamed_addr #2",
            "name: \"p@4:9\"",
        ] {
            assert!(edited.contains(part), "no {part} in {edited}");
        }
    }
}
