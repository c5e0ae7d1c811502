//! Which kernels a source defines, even one that does not compile.

use rustc_lexer::TokenKind;

/// The name of each function under a `#[kernel]`, outside comments and strings.
pub fn defined_in(source: &str) -> Vec<String> {
    let (mut rest, mut names) = (source, Vec::new());
    let (mut previous, mut is_marked) = ("", false);
    // Only a path such as `cuda_std::kernel` has been seen since an attribute opened.
    let mut in_attribute = false;
    while !rest.is_empty() {
        let token = rustc_lexer::first_token(rest);
        let text;
        (text, rest) = rest.split_at(token.len);
        match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {
                continue;
            }
            // rustc refuses a no-break space, and says so better than a missing answer would.
            _ if text.trim().is_empty() => continue,
            TokenKind::OpenBracket => in_attribute = previous == "#",
            TokenKind::Ident if previous == "fn" && is_marked => {
                names.push(text.to_owned());
                is_marked = false;
            }
            TokenKind::Ident => is_marked |= in_attribute && text == "kernel",
            TokenKind::Colon => {}
            _ => in_attribute = false,
        }
        previous = text;
    }
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_marked_function_is_a_kernel() {
        let source = r##"
            // #[kernel] fn commented() {}
            /* #[kernel] fn hidden() {} */
            const TEXT: &str = "#[kernel] fn quoted() {}";
            #[cfg(kernel)] fn helper(kernel: [u8; 3]) { a[kernel]; }
            #[kernel] #[allow(unused)] pub unsafe fn first() {}
            fn after() {}
            # [cuda_std::kernel] pub unsafe fn /* é */ unclosed(a: {
        "##;
        assert_eq!(super::defined_in(source), ["first", "unclosed"]);
        assert_eq!(super::defined_in("#[kernel] fn\u{a0}pasted()"), ["pasted"]);
    }
}
