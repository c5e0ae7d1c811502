//! Every small slip that one edit can put into a solution.
//!
//! syn finds the places, and the edits are made to the text, so a mutant keeps the solution's lines.
//! Types are not known here: the compiler throws out the mutants that make no sense.

use proc_macro2::Span;
use std::collections::HashSet;
use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprBinary, Ident, Lit, Member, RangeLimits, Stmt, Token};

/// Words that are taken for each other, wherever they stand in a name.
const CONFUSED: [(&str, &str); 10] = [
    ("x", "y"),
    ("y", "z"),
    ("tx", "ty"),
    ("width", "height"),
    ("height", "depth"),
    ("row", "column"),
    ("rows", "columns"),
    ("min", "max"),
    ("MIN", "MAX"),
    ("up", "down"),
];

/// Parts of a function's name, and what is written for them by mistake.
const MISTAKEN: [(&str, &str); 7] = [
    ("thread_idx", "block_idx"),
    ("block_idx", "thread_idx"),
    ("block_dim", "grid_dim"),
    ("grid_dim", "block_dim"),
    ("index_1d", "thread_idx_x"),
    ("_device", "_block"),
    ("sync_threads", "device_fence"),
];

pub struct Mutant {
    pub change: Change,
    pub source: String,
}

/// Names a mutant by the expression or statement that it changes.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Change {
    pub line: usize,
    pub from: String,
    /// Empty for a statement that is left out.
    pub to: String,
}

pub fn of(source: &str) -> Result<Vec<Mutant>, syn::Error> {
    // `parse_file` would cut off a byte-order mark, and with it move every span.
    let file: syn::File = syn::parse_str(source)?;
    let mut variables = Variables::default();
    variables.visit_file(&file);
    let mut finder =
        Finder { source, variables: variables.0, within: None, is_size: false, found: Vec::new() };
    finder.visit_file(&file);
    let mut seen = HashSet::new();
    finder.found.retain(|mutant| seen.insert(mutant.source.clone()));
    finder.found.sort_by_key(|mutant| mutant.change.line);
    Ok(finder.found)
}

#[derive(Default)]
struct Variables(HashSet<String>);

impl Visit<'_> for Variables {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.0.insert(pattern.ident.to_string());
    }
}

struct Finder<'s> {
    source: &'s str,
    variables: HashSet<String>,
    /// The innermost operation, which says more of a change than a lone name or number does.
    within: Option<Range<usize>>,
    /// In a constant or an array's length. Room to spare is no fault, so a size is only made less.
    is_size: bool,
    found: Vec<Mutant>,
}

impl<'s> Finder<'s> {
    fn text(&self, node: &impl Spanned) -> &'s str {
        &self.source[node.span().byte_range()]
    }

    fn edit(&mut self, span: Span, new: &str) {
        let (old, source) = (span.byte_range(), self.source);
        let encloses = |outer: &Range<usize>| outer.start <= old.start && old.end <= outer.end;
        let shown = self.within.clone().filter(encloses).unwrap_or(old.clone());
        let edited = |part: Range<usize>| {
            [&source[part.start..old.start], new, &source[old.end..part.end]].concat()
        };
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let change = Change {
            line: span.start().line,
            from: one_line(&source[shown.clone()]),
            to: one_line(&edited(shown)),
        };
        self.found.push(Mutant { change, source: edited(0..source.len()) });
    }

    fn operators(&mut self, binary: &ExprBinary) {
        let others: &[&str] = match self.text(&binary.op) {
            "+" => &["-"],
            "-" if self.is_size => &[],
            "-" => &["+"],
            "*" => &["+"],
            "/" if self.is_size => &["%"],
            "/" => &["*", "%"],
            "%" => &["/"],
            "+=" => &["-=", "="],
            "-=" => &["+=", "="],
            "*=" => &["+=", "="],
            "/=" => &["%="],
            "<<" => &[">>"],
            ">>" => &["<<"],
            "<<=" => &[">>="],
            ">>=" => &["<<="],
            "&" | "^" => &["|"],
            "|" => &["&"],
            "&=" | "^=" => &["|="],
            "|=" => &["&="],
            "&&" => &["||"],
            "||" => &["&&"],
            "==" => &["!="],
            "!=" => &["=="],
            "<" => &["<=", "+ 1 <", ">"],
            ">" => &[">=", "> 1 +", "<"],
            "<=" => &["<", "<= 1 +", ">="],
            ">=" => &[">", "+ 1 >=", "<="],
            _ => &[],
        };
        for other in others {
            self.edit(binary.op.span(), other);
        }
        // A term or a condition is forgotten.
        if matches!(binary.op, BinOp::And(_) | BinOp::Or(_) | BinOp::Add(_) | BinOp::Mul(_)) {
            self.edit(binary.span(), self.text(&binary.right));
        }
        if matches!(binary.op, BinOp::And(_) | BinOp::Or(_) | BinOp::Add(_) | BinOp::Mul(_))
            || matches!(binary.op, BinOp::Sub(_) | BinOp::Rem(_)) && !self.is_size
        {
            self.edit(binary.span(), self.text(&binary.left));
        }
    }

    fn numbers(&mut self, literal: &Lit) {
        match literal {
            Lit::Int(int) => {
                let Ok(value) = int.base10_parse::<u128>() else { return };
                let more = value.checked_add(1).filter(|_| !self.is_size);
                for other in value.checked_sub(1).into_iter().chain(more) {
                    self.edit(int.span(), &format!("{other}{}", int.suffix()));
                }
            }
            Lit::Float(float) => {
                let Ok(value) = float.base10_parse::<f64>() else { return };
                self.edit(float.span(), &format!("{:?}{}", value + 1.0, float.suffix()));
            }
            _ => {}
        }
    }

    fn confuse(&mut self, name: &Ident, exists: impl Fn(&Self, &str) -> bool) {
        let written = name.to_string();
        let words: Vec<&str> = written.split('_').collect();
        for (word, other) in CONFUSED.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let swapped = words.iter().map(|&it| if it == word { other } else { it });
            let swapped = swapped.collect::<Vec<_>>().join("_");
            if swapped != written && exists(self, &swapped) {
                self.edit(name.span(), &swapped);
            }
        }
    }

    fn names(&mut self, path: &syn::Path) {
        let Some(name) = path.segments.last().map(|segment| &segment.ident) else { return };
        let written = name.to_string();
        let is_variable = self.variables.contains(&written);
        self.confuse(name, |finder, other| !is_variable || finder.variables.contains(other));
        for (part, other) in MISTAKEN.into_iter().filter(|it| written.contains(it.0)) {
            let mistaken = written.replace(part, other);
            match part {
                _ if is_variable => {}
                // The solution imports only the atomics that it uses.
                "_device" => self.edit(path.span(), &format!("cuda_std::atomic::mid::{mistaken}")),
                _ => self.edit(name.span(), &mistaken),
            }
        }
    }

    fn methods(&mut self, call: &syn::ExprMethodCall) {
        self.confuse(&call.method, |_, _| true);
        let (receiver, argument) = (self.text(&call.receiver), call.args.first());
        match (call.method.to_string().as_str(), argument.map(|it| self.text(it))) {
            ("div_ceil", Some(by)) => {
                self.edit(call.span(), &format!("({receiver} / ({by}))"));
                self.edit(call.span(), &format!("({receiver} / ({by}) + 1)"));
            }
            ("min" | "max" | "clamp" | "next_multiple_of" | "next_power_of_two" | "step_by", _) => {
                self.edit(call.span(), receiver);
            }
            ("add", Some(at)) => self.edit(call.args.span(), &format!("({at}) + 1")),
            _ => {}
        }
    }

    fn as_size(&mut self, size: &Expr) {
        let outer = std::mem::replace(&mut self.is_size, true);
        self.visit_expr(size);
        self.is_size = outer;
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let outer = self.within.clone();
        match expr {
            Expr::Binary(_) | Expr::MethodCall(_) | Expr::Range(_) | Expr::Index(_) => {
                self.within = Some(expr.span().byte_range());
            }
            Expr::Field(_) => self.within = Some(expr.span().byte_range()),
            Expr::If(_) | Expr::Closure(_) | Expr::Block(_) => self.within = None,
            _ => {}
        }
        match expr {
            Expr::Binary(binary) => self.operators(binary),
            Expr::Lit(literal) => self.numbers(&literal.lit),
            Expr::Path(path) => self.names(&path.path),
            Expr::MethodCall(call) => self.methods(call),
            Expr::Field(syn::ExprField { member: Member::Named(name), .. }) => {
                self.confuse(name, |_, _| true);
            }
            Expr::Unary(unary) if !matches!(unary.op, syn::UnOp::Deref(_)) => {
                self.edit(unary.span(), self.text(&unary.expr));
            }
            Expr::Range(range) if range.end.is_some() => {
                let is_open = matches!(range.limits, RangeLimits::HalfOpen(_));
                self.edit(range.limits.span(), if is_open { "..=" } else { ".." });
            }
            Expr::If(branch) => {
                self.edit(branch.cond.span(), "true");
                self.edit(branch.cond.span(), "false");
            }
            Expr::While(repeat) => self.edit(repeat.while_token.span, "if"),
            _ => {}
        }
        visit::visit_expr(self, expr);
        self.within = outer;
    }

    /// Barriers, stores and steps are each left out in turn.
    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Stmt::Expr(_, Some(_)) = statement {
            self.edit(statement.span(), "");
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_item_const(&mut self, constant: &syn::ItemConst) {
        self.as_size(&constant.expr);
    }

    /// `shared_array![T; LENGTH]`
    fn visit_macro(&mut self, call: &syn::Macro) {
        let length = |input: syn::parse::ParseStream| {
            input.parse::<syn::Type>()?;
            input.parse::<Token![;]>()?;
            input.parse::<Expr>()
        };
        if let Ok(length) = call.parse_body_with(length) {
            self.as_size(&length);
        }
    }

    fn visit_attribute(&mut self, _: &syn::Attribute) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(body: &str) -> Vec<String> {
        let source = format!("// é: 1 < 2\nfn k(x: u32, y: u32, width: u32) {{\n{body}\n}}");
        let describe = |Mutant { change, source: mutated }| {
            assert_eq!(change.line, 3);
            assert_eq!(mutated.lines().next(), source.lines().next());
            format!("{} => {}", change.from, change.to)
        };
        of(&source).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn each_kind_of_slip_is_made() {
        for (body, change) in [
            ("f(x * width)", "x * width => x + width"),
            ("f(x * width)", "x * width => y * width"),
            ("if x < width {}", "x < width => x <= width"),
            ("if x < width {}", "x < width => x + 1 < width"),
            ("if x < width {}", "x < width => true"),
            ("f(p && q)", "p && q => q"),
            ("for _ in 0..x {}", "0..x => 0..=x"),
            ("for _ in 0..x {}", "0..x => 1..x"),
            ("thread::block_dim_y()", "block_dim_y => block_dim_x"),
            ("thread::block_dim_y()", "block_dim_y => grid_dim_y"),
            ("index_2d().x", "index_2d().x => index_2d().y"),
            ("sync_threads();", "sync_threads(); => "),
            ("x.div_ceil(8)", "x.div_ceil(8) => (x / (8))"),
            ("let _ = shared_array![f32; N + 2];", "N + 2 => N + 1"),
        ] {
            assert!(changes(body).iter().any(|it| it == change), "{change}: {:?}", changes(body));
        }
    }

    #[test]
    fn a_size_only_shrinks_and_no_variable_is_made_up() {
        assert_eq!(changes("const N: usize = 8;"), ["8 => 7"]);
        assert_eq!(changes("f(width, \"1 + 1\")"), [""; 0]);
    }
}
