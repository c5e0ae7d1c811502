//! What can be told of a source from its tokens alone, and so even of one that does not compile.
//!
//! syn would refuse an unclosed bracket, and overflow the stack on a stranger's deep ones.

use rustc_lexer::TokenKind;

struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
}

/// Without spaces and comments.
fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    let all = rustc_lexer::tokenize(source).map(move |token| {
        let start = end;
        end += token.len;
        Token { kind: token.kind, text: &source[start..end], start }
    });
    all.filter(|token| match token.kind {
        TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => false,
        // rustc refuses a no-break space, and says so better than a missing answer would.
        _ => !token.text.trim().is_empty(),
    })
}

/// Whether two sources differ only in their spaces and comments.
pub fn same_code(one: &str, other: &str) -> bool {
    tokens(one).map(|token| token.text).eq(tokens(other).map(|token| token.text))
}

/// The name of each function under a `#[kernel]`, with the byte at which it starts.
pub fn kernels(source: &str) -> Vec<(usize, &str)> {
    let (mut names, mut previous, mut is_marked) = (Vec::new(), "", false);
    // Only a path such as `cuda_std::kernel` has been seen since an attribute opened.
    let mut in_attribute = false;
    for Token { kind, text, start } in tokens(source) {
        match kind {
            TokenKind::OpenBracket => in_attribute = previous == "#",
            TokenKind::Ident if previous == "fn" && is_marked => {
                names.push((start, text));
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
    use super::*;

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
        let place = |name| (source.find(name).unwrap(), name);
        assert_eq!(kernels(source), ["first", "unclosed"].map(place));
        assert_eq!(kernels("#[kernel] fn\u{a0}pasted()"), [(14, "pasted")]);
    }

    #[test]
    fn only_code_tells_two_sources_apart() {
        let task = "//! Mend it.\nfn k() { f(\"a b\"); }";
        assert!(same_code(task, "// Ann\nfn k() {\n    /// Hm.\n    f(/* ? */ \"a b\");\n}"));
        assert!(!same_code(task, &task.replace("a b", "ab")));
        assert!(!same_code(task, &task.replace("{ f", "{ !f")));
    }
}
