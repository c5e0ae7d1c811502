//! The header of a kernel or function.

use super::Reader;
use super::body::BodyReader;
use super::cursor::{Cursor, Parsed};
use super::declaration::Shape;
use super::lexer::{Kind, Token};
use crate::{
    Body, Callee, Function, Instruction, LaunchBounds, Op, Param, Slot, Symbol, Unsupported, limits,
};

/// A function's parameter area, filled from the front.
#[derive(Default, Clone, Copy)]
pub struct ParamArea {
    pub end: u32,
}

impl ParamArea {
    pub fn place(&mut self, cursor: &Cursor, shape: &Shape) -> Parsed<Slot> {
        let (offset, size) = (self.end.next_multiple_of(shape.element.align), shape.bytes_at(0));
        cursor.within(
            shape.name,
            "a function's parameters",
            size.saturating_add(offset.into()),
            limits::PARAM_BYTES,
        )?;
        self.end = offset + size as u32;
        Ok(Slot { offset, size: size as u32 })
    }
}

/// What a body needs to know of its header.
#[derive(Default)]
pub struct Header<'t> {
    pub names: Vec<(Token<'t>, Slot)>,
    pub area: ParamArea,
    pub unsupported: Option<Unsupported>,
}

impl<'t> Header<'t> {
    fn place(&mut self, cursor: &Cursor, shapes: Vec<Shape<'t>>) -> Parsed<Vec<Param>> {
        let place = |shape: Shape<'t>| {
            let slot @ Slot { offset, size } = self.area.place(cursor, &shape)?;
            self.names.push((shape.name, slot));
            Ok(Param {
                name: shape.name.text.into(),
                ty: shape.element.ty,
                align: shape.element.align,
                offset,
                size,
            })
        };
        shapes.into_iter().map(place).collect()
    }

    fn refuse(&mut self, token: Token, reason: &'static str) {
        self.unsupported.get_or_insert(Unsupported {
            name: token.text.to_owned(),
            line: token.line,
            reason,
        });
    }
}

impl<'t> Reader<'t> {
    pub fn function(&mut self, is_kernel: bool) -> Parsed {
        let mut header = Header::default();
        let returns = if is_kernel { Vec::new() } else { self.parameters(&mut header)? };
        let name = self.cursor.name()?;
        let params = self.parameters(&mut header)?;
        let function = Function {
            name: name.text.to_owned(),
            is_kernel,
            params: header.place(&self.cursor, params)?,
            returns: header.place(&self.cursor, returns)?,
            bounds: self.bounds(&mut header)?,
            body: None,
            line: name.line,
        };
        if is_kernel {
            let limit = match self.module.version < (8, 1) {
                true => limits::OLD_KERNEL_PARAM_BYTES,
                false => limits::KERNEL_PARAM_BYTES,
            };
            self.cursor.within(name, "a kernel's parameters", header.area.end.into(), limit)?;
        }
        let defines = !self.cursor.eat(";");
        let index = self.declare_function(name, function, defines)?;
        if defines {
            self.cursor.expect("{")?;
            self.lines.begin_function(index);
            self.module.functions[index].body = Some(BodyReader::read(self, header)?);
        }
        Ok(())
    }

    fn declare_function(
        &mut self,
        name: Token<'t>,
        function: Function,
        defines: bool,
    ) -> Parsed<usize> {
        let Some(&Symbol::Function(index)) = self.symbols.get(name.text) else {
            self.declare(name, Symbol::Function(self.module.functions.len() as u32))?;
            self.module.functions.push(function);
            return Ok(self.module.functions.len() - 1);
        };
        let earlier = &mut self.module.functions[index as usize];
        if !same_signature(earlier, &function) {
            return Err(self
                .cursor
                .fault(name, &format!("differs from its declaration on line {}", earlier.line)));
        }
        if defines && earlier.body.is_some() {
            return Err(self.cursor.fault(name, "is defined twice"));
        }
        if defines {
            *earlier = function;
        }
        Ok(index as usize)
    }

    fn parameters(&mut self, header: &mut Header) -> Parsed<Vec<Shape<'t>>> {
        let mut shapes = Vec::new();
        if !self.cursor.eat("(") {
            return Ok(shapes);
        }
        while !self.cursor.eat(")") {
            if !shapes.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `)`"));
            }
            if self.cursor.at(".reg") {
                header.refuse(
                    self.cursor.advance(),
                    "parameters must be `.param`, as compilers write them",
                );
            } else {
                self.cursor.expect(".param")?;
            }
            let element = self.cursor.element()?;
            shapes.push(self.cursor.shape(element)?);
        }
        Ok(shapes)
    }

    fn bounds(&mut self, header: &mut Header) -> Parsed<LaunchBounds> {
        let cursor = &mut self.cursor;
        let mut bounds = LaunchBounds::default();
        while cursor.token.kind == Kind::Directive {
            let token = cursor.advance();
            match token.text {
                ".maxntid" => bounds.max_threads = Some(extents(cursor)?),
                ".reqntid" => bounds.required_threads = Some(extents(cursor)?),
                ".minnctapersm" | ".maxnctapersm" => {
                    bounds.min_blocks_per_sm = Some(cursor.count32()?)
                }
                ".maxnreg" => bounds.max_registers = Some(cursor.count32()?),
                ".abi_preserve" | ".abi_preserve_control" => _ = cursor.count32()?,
                ".noreturn" => {}
                ".pragma" => cursor.skip_past(";")?,
                ".explicitcluster" | ".blocksareclusters" | ".reqnctapercluster"
                | ".maxclusterrank" => {
                    header.refuse(token, super::decode::CLUSTERS);
                    if cursor.at_constant() {
                        extents(cursor)?;
                    }
                }
                _ => return Err(cursor.fault(token, "cannot follow a function's parameters")),
            }
            if bounds.max_threads.is_some() && bounds.required_threads.is_some() {
                return Err(
                    cursor.error(token, "a kernel cannot have both `.maxntid` and `.reqntid`")
                );
            }
        }
        Ok(bounds)
    }

    /// `.alias a, b;` gives `a` a body that calls `b`.
    pub fn alias(&mut self) -> Parsed {
        let (name, alias) = self.function_name()?;
        self.cursor.expect(",")?;
        let (_, target) = self.function_name()?;
        let functions = &mut self.module.functions;
        if functions[alias].body.is_some() || !same_signature(&functions[alias], &functions[target])
        {
            return Err(self
                .cursor
                .fault(name, "must have no body and the parameters of its target"));
        }
        let function = &mut functions[alias];
        let slots = |params: &[Param]| {
            params.iter().map(|p| Slot { offset: p.offset, size: p.size }).collect()
        };
        let (args, returns): (Vec<_>, Vec<_>) = (slots(&function.params), slots(&function.returns));
        let param_bytes = returns.last().or(args.last()).map_or(0, |slot| slot.offset + slot.size);
        let call = Op::Call { callee: Callee::Direct(target as u32), args, returns };
        let instructions = [call, Op::Return].map(|op| Instruction {
            op,
            guard: None,
            line: name.line,
            source: None,
            in_group_collective: false,
            pause: Default::default(),
        });
        let uses = vec![Symbol::Function(target as u32)];
        function.body =
            Some(Body { param_bytes, instructions: instructions.into(), uses, ..Body::default() });
        self.cursor.expect(";")
    }

    fn function_name(&mut self) -> Parsed<(Token<'t>, usize)> {
        let name = self.cursor.name()?;
        match self.symbols.get(name.text) {
            Some(&Symbol::Function(i)) if !self.module.functions[i as usize].is_kernel => {
                Ok((name, i as usize))
            }
            _ => Err(self.cursor.fault(name, "is not a declared device function")),
        }
    }
}

fn same_signature(a: &Function, b: &Function) -> bool {
    let same = |a: &[Param], b: &[Param]| a.iter().map(|p| p.size).eq(b.iter().map(|p| p.size));
    a.is_kernel == b.is_kernel && same(&a.params, &b.params) && same(&a.returns, &b.returns)
}

/// One to three numbers; the missing ones are 1.
fn extents(cursor: &mut Cursor) -> Parsed<[u32; 3]> {
    let mut extents = [cursor.count32()?, 1, 1];
    for extent in &mut extents[1..] {
        if cursor.eat(",") {
            *extent = cursor.count32()?;
        }
    }
    Ok(extents)
}
