//! Turns a compiler's raw PTX into what we keep: fast on a GPU, portable, with the user's lines.

mod lines;
mod repair;
mod settings;
mod variables;

use std::collections::HashSet;

pub(crate) use self::settings::Settings;

/// Where the PTX says that library sources lie. The user's own files have relative paths.
pub(crate) const LIBRARY: &str = "/rustc/library";
pub(crate) const CRATES: &str = "/cargo/registry/src";

pub(crate) const DYNAMIC_SHARED: &str = "_Zcuda_std_dyn_shared";

pub(crate) fn finish(raw: &str, is_users_file: &dyn Fn(&str) -> bool) -> String {
    // DWARF and the `debug` target switch the driver's optimiser off; `.loc` lines do not.
    let code = raw.split("\t.section\t.debug").next().unwrap_or_default();
    let code = code.replacen(", debug\n", "\n", 1);
    let lines = mended(&code, is_users_file);
    let mut lines = without_debug_marks(lines.iter().map(String::as_str).collect());
    variables::sort(&mut lines);
    lines::without_idle_locations(&lines).join("\n") + "\n"
}

/// [`finish`] for a debugger, which needs the DWARF and its labels.
pub(crate) fn finish_with_dwarf(raw: &str, is_users_file: &dyn Fn(&str) -> bool) -> String {
    mended(raw, is_users_file).join("\n") + "\n"
}

/// What every build needs, line by line.
fn mended(code: &str, is_users_file: &dyn Fn(&str) -> bool) -> Vec<String> {
    // With a size, ptxas counts dynamic shared memory as 16 static bytes.
    let code = code.replace(&format!("{DYNAMIC_SHARED}[16]"), &format!("{DYNAMIC_SHARED}[]"));
    let code = repair::with_one_declaration(&repair::with_ended_instructions(&code));
    lines::at_users_lines(&code, is_users_file).into_iter().map(repair::repaired).collect()
}

/// LLVM's comments are about its own blocks and passes.
pub(crate) fn without_comments(ptx: &str) -> String {
    let kept = |line: &str| match line.split_once("//").filter(|(code, _)| !code.contains('"')) {
        Some((code, _)) if code.trim().is_empty() => String::new(),
        Some((code, _)) => format!("{}\n", code.trim_end()),
        None => format!("{line}\n"),
    };
    ptx.lines().map(kept).collect::<String>().trim_start().to_owned()
}

pub(crate) fn kernels(ptx: &str) -> impl Iterator<Item = &str> {
    ptx.lines().filter_map(|line| line.strip_prefix(".visible .entry ")?.split('(').next())
}

/// Drops the labels that only DWARF referred to, and the jumps to them from the line before,
/// which would count as branches.
fn without_debug_marks(lines: Vec<&str>) -> Vec<&str> {
    let is_mark = |line: &str| line.starts_with("$L__tmp") || line.starts_with("$L__func_");
    let jumps_to_next = |index: usize| {
        let target = lines[index]
            .trim()
            .strip_prefix("bra.uni")
            .map(|rest| rest.trim().trim_end_matches(';'));
        let next = lines
            .get(index + 1)
            .filter(|next| is_mark(next))
            .and_then(|next| next.strip_suffix(':'));
        target.is_some() && target == next
    };
    let mut kept: Vec<_> =
        (0..lines.len()).filter(|&index| !jumps_to_next(index)).map(|index| lines[index]).collect();
    let targets: HashSet<_> = (kept.iter().filter_map(|line| line.strip_suffix(';')))
        .filter_map(|line| line.split_whitespace().next_back())
        .collect();
    kept.retain(|line| !is_mark(line) || targets.contains(line.trim_end_matches(':')));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_lines_and_drops_what_slows_or_misleads() {
        let raw = "\
.target sm_70, debug
.extern .shared .align 16 .b8 _Zcuda_std_dyn_shared[16];
\t.loc\t1 4 1
\tbra.uni\t$L__tmp1;
$L__tmp1:
\t.loc\t1 5 9
\tbra.uni\t$L__tmp3;
$L__tmp2:
\t.loc\t1 5 9
\ttrap;
$L__tmp3:
\t.file\t1 \"./src/../../common/a.rs\"
\t.section\t.debug_abbrev
";
        let expected = "\
.target sm_70
.extern .shared .align 16 .b8 _Zcuda_std_dyn_shared[];
\t.loc\t1 5 9
\tbra.uni\t$L__tmp3;
\t.loc\t1 5 9
\ttrap;
$L__tmp3:
\t.file\t1 \"../common/a.rs\"
";
        assert_eq!(finish(raw, &|file| file == "my k.rs"), expected);
    }

    #[test]
    fn inlined_library_code_gets_the_innermost_line_of_the_user() {
        let raw = "\
\t.loc\t1 20 9   // /rustc/library/core/src/ptr.rs:20:9 @[ my k.rs:6:26 @[ my k.rs:30 ] ]
\tld.global.b32 %r1, [%rd1];
\t.loc\t1 0 9   // /rustc/library/core/src/ptr.rs:0:9 @[ my k.rs:0 ]
\tst.global.b32 [%rd1], %r1;
\t.loc\t1 7 1   // /rustc/library/core/src/ptr.rs:7:1
\tret;
\t.file\t1 \"/rustc/library/core/src/ptr.rs\"
";
        let ptx = finish(raw, &|file| file == "my k.rs");
        let directives: Vec<_> = ptx.lines().filter_map(|line| line.strip_prefix("\t.")).collect();
        let files = ["file\t1 \"/rustc/library/core/src/ptr.rs\"", "file\t2 \"my k.rs\""];
        assert_eq!(
            directives,
            [["loc\t2 6 26", "loc\t2 0 0", "loc\t1 7 1"].as_slice(), &files].concat()
        );
    }
}
