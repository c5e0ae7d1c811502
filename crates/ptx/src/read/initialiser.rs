//! The initial values of global and constant variables.

use super::Reader;
use super::cursor::Parsed;
use super::declaration::{CONSTANT_MEMORY, Shape};
use super::lexer::Kind;
use crate::{Relocation, Space, Type, Variable, limits};

impl Reader<'_> {
    /// Reads `= ...` into a module variable, if it is there.
    pub fn initialiser(&mut self, index: u32, shape: &Shape) -> Parsed {
        if !self.cursor.eat("=") {
            return Ok(());
        }
        if self.target(index).space == Space::Shared {
            return Err(self
                .cursor
                .fault(shape.name, "is in shared memory, which cannot be initialised"));
        }
        if shape.dimensions.is_empty() && self.cursor.eat("{") {
            // The fields of a texture reference.
            return self.cursor.skip_past("}");
        }
        let end = self.values(index, shape, 0, 0)?;
        let variable = self.target(index);
        // An array declared with `[]` gets its size only here.
        let growth = end.saturating_sub(variable.size);
        variable.size += growth;
        let (space, initialised) = (variable.space, variable.init.len() as u64);
        self.initialised_bytes += initialised;
        self.constant_bytes += if space == Space::Const { growth } else { 0 };
        self.cursor.within(shape.name, CONSTANT_MEMORY, self.constant_bytes, limits::CONSTANT_BYTES)
    }

    fn target(&mut self, index: u32) -> &mut Variable {
        &mut self.module.variables[index as usize]
    }

    /// Reads what lies inside `depth` braces into the bytes from `offset`, and returns where it ends.
    fn values(&mut self, index: u32, shape: &Shape, depth: usize, offset: u64) -> Parsed<u64> {
        let Some(&length) = shape.dimensions.get(depth) else {
            return self.scalar(index, shape, offset);
        };
        self.cursor.expect("{")?;
        let (mut count, mut end) = (0, offset);
        while !self.cursor.eat("}") {
            if count > 0 {
                self.cursor.expect(",")?;
            }
            if count == length && (depth, length) != (0, 0) {
                return Err(self.cursor.fault(shape.name, "has more initial values than elements"));
            }
            let start = end;
            end = end.saturating_add(shape.bytes_at(depth + 1));
            let total = self.initialised_bytes.saturating_add(end);
            self.cursor.within(
                shape.name,
                "all initial values",
                total,
                limits::INITIALISED_BYTES,
            )?;
            self.values(index, shape, depth + 1, start)?;
            count += 1;
        }
        Ok(end)
    }

    fn scalar(&mut self, index: u32, shape: &Shape, offset: u64) -> Parsed<u64> {
        let ty = shape.element.ty;
        let (value, relocation) = if !self.cursor.at_constant() {
            (0, Some(self.address(offset, 0, ty)?))
        } else if ty.bytes() == 1 {
            self.byte(offset)?
        } else {
            (self.cursor.constant(ty)?, None)
        };
        self.target(index).relocations.extend(relocation);
        let init = &mut self.target(index).init;
        init.resize(offset as usize, 0);
        init.extend(&value.to_le_bytes()[..ty.bytes() as usize]);
        Ok(init.len() as u64)
    }

    /// A plain byte, or one that a mask picks out of an address, as in `0xFF00(table)`.
    fn byte(&mut self, offset: u64) -> Parsed<(u64, Option<Relocation>)> {
        let token = self.cursor.token;
        let value = self.cursor.constant(Type::U64)?;
        if !self.cursor.eat("(") {
            return Ok((value, None));
        }
        let byte = (0..8u8).find(|byte| value == 0xFF << (8 * byte));
        let byte = byte.ok_or_else(|| self.cursor.fault(token, "is not the mask of one byte"))?;
        let relocation = self.address(offset, byte, Type::U8)?;
        self.cursor.expect(")")?;
        Ok((0, Some(relocation)))
    }

    /// `name`, or `generic(name)`, with an optional offset.
    fn address(&mut self, offset: u64, first_byte: u8, ty: Type) -> Parsed<Relocation> {
        self.cursor.spend(1)?;
        let mut name = self.cursor.take(Kind::Word, "a number or a name")?;
        let generic = name.text == "generic" && self.cursor.eat("(");
        if generic {
            name = self.cursor.name()?;
            self.cursor.expect(")")?;
        }
        let target = *self
            .symbols
            .get(name.text)
            .ok_or_else(|| self.cursor.fault(name, "is not declared"))?;
        let addend = self.cursor.offset()?;
        Ok(Relocation { offset, target, addend, generic, first_byte, bytes: ty.bytes() as u8 })
    }
}
