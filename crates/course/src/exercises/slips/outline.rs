//! The places in an answer that an edit could change, and what its names stand for.

use std::ops::Range;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat, Stmt, Type};
use warplab_grid::Axis;

/// Bytes of the source.
pub type Bytes = Range<usize>;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// An integer parameter, or a length.
    Size,
    Slice,
    /// Worked out from the thread's place along one axis.
    Position {
        axis: Axis,
        in_grid: bool,
    },
    Other,
}

#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub role: Role,
}

/// An expression whose value is read, or the end of a statement.
pub struct Site {
    pub bytes: Bytes,
    pub form: Form,
    /// Where the innermost statement around it starts.
    pub statement: usize,
    /// The variables that can be named here.
    pub scope: Vec<Name>,
}

pub enum Form {
    Variable(Name),
    Call {
        function: Bytes,
    },
    Field {
        member: Bytes,
    },
    Number,
    Binary {
        left: Bytes,
        operator: Bytes,
        right: Bytes,
    },
    /// `(left * right) as target`
    CastProduct {
        left: Bytes,
        right: Bytes,
        target: Bytes,
    },
    /// Of an `if`, which `leaves` if all that it does is return.
    Condition {
        leaves: bool,
    },
    /// A number that a variable starts from, or that an `else` gives.
    Default,
    AfterStatement {
        declares_position: bool,
    },
}

pub struct Outline<'a> {
    pub source: &'a str,
    pub sites: Vec<Site>,
    scope: Vec<Name>,
    statement: usize,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str) -> Option<Self> {
        let mut outline = Self { source, sites: Vec::new(), scope: Vec::new(), statement: 0 };
        outline.visit_file(&syn::parse_str(source).ok()?);
        outline.sites.sort_by_key(|site| site.bytes.start);
        Some(outline)
    }

    pub fn text(&self, bytes: &Bytes) -> &'a str {
        &self.source[bytes.clone()]
    }

    fn note(&mut self, bytes: Bytes, form: Form) {
        self.sites.push(Site { bytes, form, statement: self.statement, scope: self.scope.clone() });
    }

    fn named(&self, text: &str) -> Option<&Name> {
        self.scope.iter().find(|name| name.text == text)
    }

    fn declare(&mut self, pattern: &Pat, role: Role) {
        match pattern {
            Pat::Ident(name) => {
                let text = name.ident.to_string();
                self.scope.retain(|name| name.text != text);
                self.scope.push(Name { text, role });
            }
            Pat::Type(typed) => self.declare(&typed.pat, role),
            other => visit::visit_pat(self, other),
        }
    }

    fn declare_as(&mut self, pattern: &Pat, value: &Expr) {
        match (pattern, value) {
            (Pat::Tuple(names), Expr::Tuple(values)) => {
                for (name, value) in names.elems.iter().zip(&values.elems) {
                    self.declare_as(name, value);
                }
            }
            _ => self.declare(pattern, self.role_of(value)),
        }
    }

    fn role_of(&self, value: &Expr) -> Role {
        let mut positions = Vec::new();
        if !self.is_arithmetic(value, &mut positions) {
            return Role::Other;
        }
        match positions.first() {
            Some(&(axis, _)) if positions.iter().all(|it| it.0 == axis) => {
                Role::Position { axis, in_grid: positions.iter().any(|it| it.1) }
            }
            None if self.text(&bytes(value)).contains(".len()") => Role::Size,
            _ => Role::Other,
        }
    }

    /// Collects the positions that it is made of: the axis of each, and whether it is in the grid.
    fn is_arithmetic(&self, value: &Expr, positions: &mut Vec<(Axis, bool)>) -> bool {
        let text = self.text(&bytes(value));
        let position = match value {
            Expr::Paren(inner) => return self.is_arithmetic(&inner.expr, positions),
            Expr::Cast(cast) => return self.is_arithmetic(&cast.expr, positions),
            Expr::Binary(it) if matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_)) => {
                return self.is_arithmetic(&it.left, positions)
                    && self.is_arithmetic(&it.right, positions);
            }
            Expr::Path(_) => match self.named(text).map(|name| name.role) {
                Some(Role::Position { axis, in_grid }) => Some((axis, in_grid)),
                _ => None,
            },
            Expr::Field(field) => axis_named(self.text(&bytes(&field.member)))
                .map(|axis| (axis, !text.contains("thread_idx"))),
            Expr::Call(_) if text.ends_with("index_1d()") => Some((Axis::X, true)),
            Expr::Call(_) => (text.trim_end_matches("()").rsplit_once("_idx_"))
                .and_then(|(whose, axis)| Some((axis_named(axis)?, whose.ends_with("block")))),
            Expr::MethodCall(call) if call.method == "len" => None,
            Expr::Lit(_) => None,
            _ => return false,
        };
        positions.extend(position);
        true
    }

    fn note_default(&mut self, value: &Expr) {
        if matches!(value, Expr::Lit(_)) {
            self.note(bytes(value), Form::Default);
        }
    }

    fn form(&self, expression: &Expr) -> Option<Form> {
        let binary = |left: &Expr, operator, right: &Expr| {
            Some(Form::Binary { left: bytes(left), operator, right: bytes(right) })
        };
        match expression {
            Expr::Path(_) => self.named(self.text(&bytes(expression))).cloned().map(Form::Variable),
            Expr::Call(call) => match &*call.func {
                Expr::Path(path) => {
                    Some(Form::Call { function: bytes(path.path.segments.last()?) })
                }
                _ => None,
            },
            Expr::Field(field) => Some(Form::Field { member: bytes(&field.member) }),
            Expr::Lit(_) => Some(Form::Number),
            Expr::Binary(it) => binary(&it.left, bytes(&it.op), &it.right),
            Expr::Assign(it) => binary(&it.left, bytes(&it.eq_token), &it.right),
            Expr::Cast(cast) => {
                let Expr::Paren(inner) = &*cast.expr else { return None };
                let Expr::Binary(product) = &*inner.expr else { return None };
                let (left, right) = (bytes(&product.left), bytes(&product.right));
                matches!(product.op, BinOp::Mul(_)).then(|| Form::CastProduct {
                    left,
                    right,
                    target: bytes(&cast.ty),
                })
            }
            _ => None,
        }
    }

    /// What is assigned to or borrowed must stay a place, though an index in it may change.
    fn visit_place(&mut self, place: &Expr) {
        if !matches!(place, Expr::Path(_) | Expr::Field(_)) {
            self.visit_expr(place);
        }
    }
}

impl<'ast> Visit<'ast> for Outline<'_> {
    fn visit_item_fn(&mut self, function: &'ast syn::ItemFn) {
        if function.sig.constness.is_some() {
            return;
        }
        let outer = std::mem::take(&mut self.scope);
        for input in &function.sig.inputs {
            let syn::FnArg::Typed(parameter) = input else { continue };
            let role = match (&*parameter.ty, self.text(&bytes(&parameter.ty))) {
                (Type::Reference(to), _) if matches!(*to.elem, Type::Slice(_)) => Role::Slice,
                (_, "usize" | "u32" | "u64" | "i32" | "i64") => Role::Size,
                _ => Role::Other,
            };
            self.declare(&parameter.pat, role);
        }
        self.visit_block(&function.block);
        self.scope = outer;
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        let (outer_scope, outer_statement) = (self.scope.clone(), self.statement);
        for (number, statement) in (1..).zip(&block.stmts) {
            let Range { start, end } = bytes(statement);
            self.statement = start;
            self.visit_stmt(statement);
            let may_be_value =
                matches!(statement, Stmt::Expr(_, None)) && number == block.stmts.len();
            if !may_be_value && !matches!(statement, Stmt::Item(_) | Stmt::Macro(_)) {
                let is_position = |name: &Name| matches!(name.role, Role::Position { .. });
                let declares_position = matches!(statement, Stmt::Local(_))
                    && self.scope.last().is_some_and(is_position);
                self.note(end..end, Form::AfterStatement { declares_position });
            }
        }
        (self.scope, self.statement) = (outer_scope, outer_statement);
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        let Some(init) = &local.init else { return self.declare(&local.pat, Role::Other) };
        self.visit_local_init(init);
        self.note_default(&init.expr);
        self.declare_as(&local.pat, &init.expr);
    }

    fn visit_expr(&mut self, expression: &'ast Expr) {
        if let Some(form) = self.form(expression) {
            self.note(bytes(expression), form);
        }
        let assigns = |operator: &BinOp| {
            let text = self.text(&bytes(operator));
            text.ends_with('=') && !["==", "!=", "<=", ">="].contains(&text)
        };
        match expression {
            Expr::Assign(syn::ExprAssign { left, right, .. }) => {
                self.visit_place(left);
                self.visit_expr(right);
            }
            Expr::Binary(it) if assigns(&it.op) => {
                self.visit_place(&it.left);
                self.visit_expr(&it.right);
            }
            Expr::Reference(it) => self.visit_place(&it.expr),
            Expr::RawAddr(it) => self.visit_place(&it.expr),
            Expr::Repeat(it) => self.visit_expr(&it.expr),
            Expr::Const(_) => {}
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_expr_if(&mut self, branch: &'ast syn::ExprIf) {
        if !self.text(&bytes(&branch.cond)).contains("let ") {
            let leaves = matches!(branch.then_branch.stmts[..], [Stmt::Expr(Expr::Return(_), _)]);
            self.note(bytes(&branch.cond), Form::Condition { leaves });
        }
        if let Some((_, otherwise)) = &branch.else_branch
            && let Expr::Block(otherwise) = &**otherwise
            && let [Stmt::Expr(value, None)] = &otherwise.block.stmts[..]
        {
            self.note_default(value);
        }
        visit::visit_expr_if(self, branch);
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        if field.colon_token.is_some() {
            self.visit_expr(&field.expr);
        }
    }

    fn visit_pat(&mut self, pattern: &'ast Pat) {
        if !matches!(pattern, Pat::Lit(_) | Pat::Range(_)) {
            self.declare(pattern, Role::Other);
        }
    }

    // What the compiler works out cannot be switched while the kernel runs.
    fn visit_type(&mut self, _: &'ast Type) {}
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_generic_argument(&mut self, _: &'ast syn::GenericArgument) {}
    fn visit_item(&mut self, item: &'ast syn::Item) {
        if matches!(item, syn::Item::Fn(_) | syn::Item::Mod(_)) {
            visit::visit_item(self, item);
        }
    }
}

fn bytes(node: &impl Spanned) -> Bytes {
    node.span().byte_range()
}

pub fn axis_named(name: &str) -> Option<Axis> {
    Axis::ALL.into_iter().find(|axis| axis.to_string() == name)
}
