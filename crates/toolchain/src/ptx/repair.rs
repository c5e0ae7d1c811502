//! Mends the instructions that cuda_std 0.2.2 spells in a way that ptxas refuses.

/// cuda_std ends many an `asm!` with no semicolon.
pub(super) fn with_ended_instructions(ptx: &str) -> String {
    const END: &str = "\n\t// end inline asm";
    let ended = |piece: &str| {
        let Some(code) = piece.strip_suffix(END) else { return piece.to_owned() };
        let last = code.rsplit('\n').next().unwrap_or_default();
        let is_open =
            !last.contains("//") && last.ends_with(|c: char| c.is_alphanumeric() || c == ']');
        format!("{code}{}{END}", if is_open { ";" } else { "" })
    };
    ptx.split_inclusive(END).map(ended).collect()
}

/// `is_in_address_space` declares its register anew at each call, in no scope of its own.
pub(super) fn with_one_declaration(ptx: &str) -> String {
    const DECLARATION: &str = "\t// begin inline asm\n\t.reg .pred p;\n\t// end inline asm\n";
    let once = |function: &str| match function.split_once(DECLARATION) {
        Some((before, after)) => [before, DECLARATION, &after.replace(DECLARATION, "")].concat(),
        None => function.to_owned(),
    };
    ptx.split_inclusive("\n}\n").map(once).collect()
}

/// Leaves every valid line as it is.
pub(super) fn repaired(line: String) -> String {
    let opcode = line.split_whitespace().next().unwrap_or_default();
    let parts: Vec<_> = opcode.trim_end_matches(';').split('.').collect();
    let is_bitwise = parts.iter().any(|part| ["and", "or", "xor", "exch"].contains(part));
    let mend = |&part: &&'_ str| -> String {
        match (parts[0], part) {
            ("fence", "gl") | ("ld" | "st", "device") => "gpu",
            ("atom" | "fence", "acqrel") => "acq_rel",
            ("ld" | "st", "block") => "cta",
            ("ld" | "st", "system") => "sys",
            ("atom", "u32" | "s32" | "f32") if is_bitwise => "b32",
            ("atom", "u64" | "s64" | "f64") if is_bitwise => "b64",
            ("atom", "s64") if parts.contains(&"add") => "u64",
            (_, "nanosleep") if parts.len() == 1 => "nanosleep.u32",
            _ => part,
        }
        .into()
    };
    let mended = parts.iter().map(mend).collect::<Vec<_>>().join(".");
    line.replacen(&parts.join("."), &mended, 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mends_cuda_stds_slips_and_nothing_else() {
        for (written, mended) in [
            ("\tfence.sc.gl;", "\tfence.sc.gpu;"),
            ("\tst.release.device.u32 [%rd1], %r1;", "\tst.release.gpu.u32 [%rd1], %r1;"),
            ("\tatom.gpu.exch.f32 %r1, [%rd1], %r2;", "\tatom.gpu.exch.b32 %r1, [%rd1], %r2;"),
            ("\tnanosleep %r1;", "\tnanosleep.u32 %r1;"),
        ] {
            assert_eq!(repaired(written.into()), mended);
            assert_eq!(repaired(mended.into()), mended);
        }
        for valid in
            ["", "\tmembar.gl;", "\tatom.min.s64 %rd1, [%rd2], 1;", "\tand.b32 %r1, %r2, 1;"]
        {
            assert_eq!(repaired(valid.into()), valid);
        }
    }
}
