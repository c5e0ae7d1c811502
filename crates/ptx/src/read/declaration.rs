//! The types, alignments and array shapes in declarations.

use super::Reader;
use super::cursor::{Cursor, Parsed};
use super::lexer::{Kind, Token};
use crate::{Space, Type, Variable, limits};

pub const CONSTANT_MEMORY: &str = "all of a module's constant memory";

/// What comes before the name: `.align 16 .v4 .f32`.
#[derive(Debug, Clone, Copy)]
pub struct Element {
    pub ty: Type,
    /// 1 unless it is a vector.
    pub count: u32,
    pub align: u32,
    pub managed: bool,
}

/// A declared name with its dimensions.
pub struct Shape<'t> {
    pub name: Token<'t>,
    pub element: Element,
    /// Outermost first, and a vector's length last. A first dimension of 0 is `[]`.
    pub dimensions: Vec<u64>,
}

impl Shape<'_> {
    /// The size of what lies inside `depth` braces of an initialiser. It saturates.
    pub fn bytes_at(&self, depth: usize) -> u64 {
        self.dimensions[depth..]
            .iter()
            .fold(self.element.ty.bytes().into(), |size: u64, &n| size.saturating_mul(n))
    }
}

impl<'t> Cursor<'t> {
    pub fn element(&mut self) -> Parsed<Element> {
        let (mut ty, mut count, mut align, mut pointer) = (None, 1, None, false);
        let mut managed = false;
        while self.token.kind == Kind::Directive {
            let token = self.advance();
            match &token.text[1..] {
                // After `.ptr`, the space and the alignment are those of the memory pointed to.
                "ptr" => pointer = true,
                "global" | "shared" | "const" | "local" if pointer => {}
                "align" if pointer => _ = self.alignment()?,
                "align" => align = Some(self.alignment()?),
                "attribute" => {
                    while let Some(word) = self.next_before(")")? {
                        managed |= word.text == ".managed";
                    }
                }
                "v2" => count = 2,
                "v4" => count = 4,
                // Compilers keep halves in untyped registers, so a declaration gives only a size.
                "f16" | "bf16" => ty = Some(Type::B16),
                "f16x2" | "bf16x2" => ty = Some(Type::B32),
                "texref" | "samplerref" | "surfref" => ty = Some(Type::B64),
                "b128" => (ty, count) = (Some(Type::B64), 2),
                name => {
                    ty = Some(Type::named(name).ok_or_else(|| self.fault(token, "is not a type"))?)
                }
            }
        }
        let ty = ty.ok_or_else(|| self.expected("a type such as `.u32`"))?;
        Ok(Element { ty, count, align: align.unwrap_or(ty.bytes() * count), managed })
    }

    fn alignment(&mut self) -> Parsed<u32> {
        let token = self.token;
        let align = self.count(limits::ALIGNMENT)? as u32;
        if align.is_power_of_two() {
            Ok(align)
        } else {
            Err(self.fault(token, "is not a power of two"))
        }
    }

    pub fn shape(&mut self, element: Element) -> Parsed<Shape<'t>> {
        self.spend(1)?;
        let name = self.name()?;
        let mut dimensions = Vec::new();
        while self.eat("[") {
            if dimensions.len() == limits::NESTING {
                return Err(
                    self.fault(name, &format!("has more than {} dimensions", limits::NESTING))
                );
            }
            let open = dimensions.is_empty() && self.at("]");
            dimensions.push(if open { 0 } else { self.constant(Type::U64)? });
            self.expect("]")?;
        }
        dimensions.extend((element.count > 1).then_some(u64::from(element.count)));
        Ok(Shape { name, element, dimensions })
    }

    /// Fails if `bytes`, the total with the declaration of `name`, is over `limit`.
    pub fn within(&self, name: Token, what: &str, bytes: u64, limit: u64) -> Parsed {
        if bytes > limit {
            return Err(
                self.fault(name, &format!("is too large: the limit for {what} is {limit} bytes"))
            );
        }
        Ok(())
    }
}

impl<'t> Reader<'t> {
    /// One name of a declaration, up to its initialiser.
    pub fn variable(
        &mut self,
        space: Space,
        element: Element,
        external: bool,
    ) -> Parsed<(Shape<'t>, Variable)> {
        let shape = self.cursor.shape(element)?;
        let size = shape.bytes_at(0);
        let (what, total, limit) = match space {
            Space::Global => {
                self.global_bytes = self.global_bytes.saturating_add(size);
                ("all global variables", self.global_bytes, limits::GLOBAL_BYTES)
            }
            Space::Local => ("a function's local variables", size, limits::LOCAL_BYTES),
            Space::Const if external => (CONSTANT_MEMORY, size, limits::CONSTANT_BYTES),
            Space::Const => {
                let start = self.constant_bytes.next_multiple_of(element.align.into());
                self.constant_bytes = start.saturating_add(size);
                (CONSTANT_MEMORY, self.constant_bytes, limits::CONSTANT_BYTES)
            }
            _ => ("a shared variable", size, limits::SHARED_BYTES),
        };
        self.cursor.within(shape.name, what, total, limit)?;
        let variable = Variable {
            name: shape.name.text.to_owned(),
            space,
            align: element.align,
            size,
            // As in ptxas, an `.extern .shared` array that has a length is static.
            external: external && (space != Space::Shared || size == 0),
            managed: element.managed,
            init: Vec::new(),
            relocations: Vec::new(),
            line: shape.name.line,
        };
        Ok((shape, variable))
    }
}
