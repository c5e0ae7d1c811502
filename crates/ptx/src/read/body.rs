//! The statements of a function: scopes, declarations and labels.

use super::Reader;
use super::cursor::{Parsed, shortened};
use super::declaration::Element;
use super::function::{Header, ParamArea};
use super::lexer::{Kind, Token};
use super::scope::{Name, Scope};
use crate::{
    Body, Guard, Instruction, Op, ParseError, Reg, Space, Symbol, Type, Unsupported, limits,
};

/// Why an instruction could not be read.
pub enum Refusal {
    Invalid(ParseError),
    /// The reason, and what to blame if not the instruction itself.
    Unsupported(&'static str, Option<String>),
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self::Invalid(error)
    }
}

pub type Decoded<T> = Result<T, Refusal>;

pub struct BodyReader<'r, 't> {
    pub reader: &'r mut Reader<'t>,
    pub body: Body,
    /// The innermost scope, and those around it.
    pub scope: Scope<'t>,
    pub outer: Vec<Scope<'t>>,
    pub jump_tables: Vec<Vec<u32>>,
    pub carry: Option<Reg>,
    /// The instruction that each use of a label leads to. Until the end, branches hold indices into this.
    targets: Vec<u32>,
    area: ParamArea,
    local_bytes: u64,
}

impl<'r, 't> BodyReader<'r, 't> {
    /// Reads from after the opening brace to after the closing one.
    pub fn read(reader: &'r mut Reader<'t>, header: Header<'t>) -> Parsed<Body> {
        let mut this = Self {
            reader,
            body: Body {
                param_bytes: header.area.end,
                unsupported: header.unsupported,
                ..Body::default()
            },
            scope: Scope::default(),
            outer: Vec::new(),
            jump_tables: Vec::new(),
            carry: None,
            targets: Vec::new(),
            area: header.area,
            local_bytes: 0,
        };
        for (name, slot) in header.names {
            this.declare(name, Name::Param(slot))?;
        }
        // The parameters have a scope of their own, since the body may hide their names.
        this.open_scope()?;
        let mut line = 0;
        while !this.outer.is_empty() {
            line = this.reader.cursor.token.line;
            this.statement()?;
        }
        this.push(Op::Return, None, line);
        this.finish()
    }

    fn statement(&mut self) -> Parsed {
        let cursor = &mut self.reader.cursor;
        cursor.spend(1)?;
        if cursor.token.kind == Kind::Directive {
            self.directive()
        } else if cursor.eat("{") {
            self.open_scope()
        } else if cursor.eat("}") {
            self.close_scope();
            Ok(())
        } else if cursor.eat(";") {
            Ok(())
        } else {
            self.label_or_instruction()
        }
    }

    fn open_scope(&mut self) -> Parsed {
        if self.outer.len() == limits::NESTING {
            let cursor = &self.reader.cursor;
            return Err(cursor
                .error(cursor.token, format!("braces nest more than {} deep", limits::NESTING)));
        }
        let inner = Scope { area: self.area, ..Scope::default() };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
        Ok(())
    }

    fn close_scope(&mut self) {
        let closed = std::mem::replace(&mut self.scope, self.outer.pop().unwrap_or_default());
        self.area = closed.area;
        for (label, jump) in closed.jumps {
            match closed.labels.get(label.text) {
                Some(&target) => self.targets[jump as usize] = target,
                None => self.scope.jumps.push((label, jump)),
            }
        }
    }

    fn finish(mut self) -> Parsed<Body> {
        if let Some(&(label, _)) = self.scope.jumps.first() {
            return Err(self.reader.cursor.fault(label, "is not a label in this function"));
        }
        for instruction in &mut self.body.instructions {
            let jumps = match &mut instruction.op {
                Op::Branch { target } => std::slice::from_mut(target),
                Op::BranchTable { targets, .. } => targets,
                _ => continue,
            };
            jumps.iter_mut().for_each(|jump| *jump = self.targets[*jump as usize]);
        }
        Ok(self.body)
    }

    /// Reads a label's name and returns the number of this use of it.
    pub fn jump(&mut self) -> Parsed<u32> {
        self.reader.cursor.spend(1)?;
        let jump = self.targets.len() as u32;
        self.scope.jumps.push((self.reader.cursor.take(Kind::Word, "a label")?, jump));
        self.targets.push(0);
        Ok(jump)
    }

    fn directive(&mut self) -> Parsed {
        let cursor = &mut self.reader.cursor;
        let external = cursor.eat(".extern");
        let token = cursor.advance();
        let space = match token.text {
            ".loc" => return self.reader.lines.location(cursor),
            ".file" => return self.reader.lines.file(cursor),
            ".pragma" => return cursor.skip_past(";"),
            ".reg" => None,
            ".param" => Some(Space::Param),
            ".local" => Some(Space::Local),
            ".shared" => Some(Space::Shared),
            ".global" => Some(Space::Global),
            ".const" => Some(Space::Const),
            _ => {
                return Err(
                    cursor.fault(token, "is not allowed inside a function; is a `}` missing?")
                );
            }
        };
        let element = cursor.element()?;
        loop {
            match space {
                None => self.declare_registers(element)?,
                Some(Space::Param) => self.declare_param(element)?,
                Some(space) => self.declare_variable(space, element, external)?,
            }
            if !self.reader.cursor.eat(",") {
                return self.reader.cursor.expect(";");
            }
        }
    }

    fn declare_registers(&mut self, element: Element) -> Parsed {
        let cursor = &mut self.reader.cursor;
        cursor.spend(1)?;
        let name = cursor.name()?;
        let kind =
            if element.count > 1 { Name::VectorRegister } else { Name::UnusedRegister(element.ty) };
        if !cursor.eat("<") {
            return self.declare(name, kind);
        }
        if self.scope.ranges.insert(name.text, (kind, cursor.count32()?.into())).is_some() {
            return Err(cursor.fault(name, "is declared twice"));
        }
        cursor.expect(">")
    }

    fn declare_param(&mut self, element: Element) -> Parsed {
        let shape = self.reader.cursor.shape(element)?;
        let slot = self.area.place(&self.reader.cursor, &shape)?;
        self.body.param_bytes = self.body.param_bytes.max(self.area.end);
        self.declare(shape.name, Name::Param(slot))
    }

    fn declare_variable(&mut self, space: Space, element: Element, external: bool) -> Parsed {
        let (shape, variable) = self.reader.variable(space, element, external)?;
        let symbol = if space == Space::Local {
            self.local_bytes =
                self.local_bytes.next_multiple_of(variable.align.into()) + variable.size;
            self.reader.cursor.within(
                shape.name,
                "a function's local variables",
                self.local_bytes,
                limits::LOCAL_BYTES,
            )?;
            self.body.locals.push(variable);
            Symbol::Local(self.body.locals.len() as u32 - 1)
        } else {
            let index = self.reader.module.variables.len() as u32;
            self.reader.module.variables.push(variable);
            self.reader.initialiser(index, &shape)?;
            Symbol::Variable(index)
        };
        self.declare(shape.name, Name::Symbol(symbol))
    }

    fn declare(&mut self, token: Token<'t>, name: Name) -> Parsed {
        match self.scope.names.insert(token.text, name) {
            Some(_) => Err(self.reader.cursor.fault(token, "is declared twice")),
            None => Ok(()),
        }
    }

    fn label_or_instruction(&mut self) -> Parsed {
        let line = self.reader.cursor.token.line;
        let guard = if self.reader.cursor.eat("@") {
            let negated = self.reader.cursor.eat("!");
            Some(self.register(Type::Pred).map(|reg| Guard { reg, negated }))
        } else {
            None
        };
        if let Some(Err(Refusal::Invalid(error))) = guard {
            return Err(error);
        }
        let word = self.reader.cursor.take(Kind::Word, "an instruction")?;
        if guard.is_none() && self.reader.cursor.eat(":") {
            return self.label(word);
        }
        match guard.transpose().and_then(|guard| Ok((guard, self.instruction(word)?))) {
            Ok((guard, op)) => {
                self.push(op, guard, line);
                Ok(())
            }
            Err(Refusal::Invalid(error)) => Err(error),
            Err(Refusal::Unsupported(reason, name)) => {
                let name = shortened(name.as_deref().unwrap_or(word.text));
                self.body.unsupported.get_or_insert(Unsupported { name, line, reason });
                self.skip_operands()
            }
        }
    }

    /// Still notes the symbols, so that a kernel's shared memory is known even if it cannot be simulated.
    fn skip_operands(&mut self) -> Parsed {
        while let Some(token) = self.reader.cursor.next_before(";")? {
            self.look_up(token.text);
        }
        Ok(())
    }

    fn label(&mut self, name: Token<'t>) -> Parsed {
        let cursor = &mut self.reader.cursor;
        if cursor.eat(".callprototype") || cursor.eat(".calltargets") {
            return cursor.skip_past(";");
        }
        if cursor.eat(".branchtargets") {
            let mut table = vec![self.jump()?];
            while self.reader.cursor.eat(",") {
                table.push(self.jump()?);
            }
            self.declare(name, Name::JumpTable(self.jump_tables.len()))?;
            self.jump_tables.push(table);
            return self.reader.cursor.expect(";");
        }
        match self.scope.labels.insert(name.text, self.body.instructions.len() as u32) {
            Some(_) => Err(cursor.fault(name, "is defined twice")),
            None => Ok(()),
        }
    }

    fn push(&mut self, op: Op, guard: Option<Guard>, line: u32) {
        self.reader.lines.note_instruction();
        self.body.instructions.push(Instruction {
            op,
            guard,
            line,
            source: None,
            in_group_collective: false,
            pause: Default::default(),
        });
    }
}
