//! A launch's arguments in words.

use super::Session;
use super::launch::Prepared;
use super::module::Function;
use crate::{Argument, Launched};
use warplab_grid::{counted, grouped};
use warplab_ptx::Type;

/// Of a struct that is passed by value.
const MOST_WORDS_SHOWN: usize = 8;

impl Session {
    pub(super) fn describe(&self, prepared: &Prepared) -> Launched {
        let Prepared { function, launch, parameters, .. } = prepared;
        let kernel = function.kernel.function();
        let arguments = kernel.params.iter().enumerate().map(|(index, parameter)| {
            let bytes = &parameters[parameter.offset as usize..][..parameter.size as usize];
            let pointer =
                bytes.first_chunk().and_then(|&first| self.buffer_at(u64::from_le_bytes(first)));
            let allocation =
                pointer.map(|(start, _)| start).filter(|&start| self.is_allocation(start));
            Argument {
                name: parameter_name(function, index),
                value: self.spell(parameter.ty, parameter.align as usize, bytes),
                allocation: allocation.map(|start| self.buffer_name(start)),
            }
        });
        Launched {
            kernel: kernel.name.clone(),
            program: function.program.clone(),
            grid: launch.grid,
            block: launch.block,
            shared_bytes: launch.shared_bytes,
            arguments: arguments.collect(),
        }
    }

    /// PTX says nothing of a struct's fields, so it is shown in words as wide as its alignment.
    fn spell(&self, ty: Type, align: usize, bytes: &[u8]) -> String {
        if bytes.len() * 8 == ty.bits() as usize {
            return self.spell_word(ty, bytes);
        }
        let mut words =
            bytes.chunks(align.clamp(1, 8)).map(|word| self.spell_word(Type::B64, word));
        let shown: Vec<_> = words.by_ref().take(MOST_WORDS_SHOWN).collect();
        format!("[{}{}]", shown.join(", "), if words.next().is_some() { ", ..." } else { "" })
    }

    fn spell_word(&self, ty: Type, bytes: &[u8]) -> String {
        let bits = bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
        let unused = 64 - 8 * bytes.len();
        // Compilers declare signed integers as unsigned, so both readings are given.
        let signed = (bits << unused) as i64 >> unused;
        match (ty, self.buffer_at(bits).filter(|_| unused == 0)) {
            (Type::F32, _) => format!("{:?}", f32::from_bits(bits as u32)),
            (Type::F64, _) => format!("{:?}", f64::from_bits(bits)),
            (_, Some((start, size))) if start == bits => {
                format!("a buffer of {}", counted(size, "byte"))
            }
            (_, Some((start, size))) => {
                format!("byte {} of a buffer of {}", grouped(bits - start), grouped(size))
            }
            (Type::S8 | Type::S16 | Type::S32 | Type::S64, _) => signed.to_string(),
            _ if signed < 0 => format!("{bits} or {signed}"),
            // It is likelier a stray pointer, or junk above a narrower value, than a count.
            _ if bits >= 1 << 40 => format!("{bits:#x}"),
            _ => bits.to_string(),
        }
    }
}

/// Compilers name a parameter after its kernel, whose mangled name may fill several lines.
fn parameter_name(function: &Function, index: usize) -> String {
    let in_ptx = &function.kernel.function().params[index].name;
    match function.facts.parameters.get(index) {
        Some(in_source) => in_source.clone(),
        None if in_ptx.ends_with(&format!("_param_{index}")) => format!("arg {index}"),
        None => in_ptx.clone(),
    }
}
