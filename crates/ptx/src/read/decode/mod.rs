//! From an opcode and its modifiers to a typed instruction.

mod alu;
mod asynchronous;
mod control;
mod float;
mod half;
mod integer;
mod memory;
mod modifiers;
mod warp;

use modifiers::Modifiers;

use super::body::{BodyReader, Decoded, Refusal};
use super::legality;
use super::lexer::Token;
use crate::Op;

pub const CLUSTERS: &str = "thread block clusters are not simulated";

/// Every instruction that the reader accepts. The decoders see no other name.
const FAMILIES: [(Family, &[&str]); 5] = [
    (
        Family::Alu,
        &[
            "mov", "add", "mul", "setp", "cvt", "and", "shl", "shr", "mad", "fma", "sub", "or",
            "selp", "xor", "not", "div", "rem", "abs", "neg", "min", "max", "addc", "subc", "madc",
            "mul24", "mad24", "sad", "dp4a", "dp2a", "cnot", "lop3", "shf", "popc", "clz", "brev",
            "bfind", "bfe", "bfi", "fns", "bmsk", "szext", "prmt", "rcp", "sqrt", "rsqrt", "sin",
            "cos", "lg2", "ex2", "tanh", "copysign", "testp", "set", "slct",
        ],
    ),
    (
        Family::Memory,
        &["ld", "st", "cvta", "ldu", "atom", "red", "isspacep", "membar", "fence", "prefetch"],
    ),
    (Family::Async, &["cp", "mbarrier"]),
    (Family::Control, &["bra", "ret", "call", "brx", "exit", "trap", "nanosleep"]),
    (Family::Warp, &["bar", "barrier", "shfl", "vote", "match", "redux", "activemask"]),
];

#[derive(Clone, Copy)]
enum Family {
    Alu,
    Memory,
    Async,
    Control,
    Warp,
}

/// The name of every instruction that the simulator implements, without modifiers.
pub fn instruction_names() -> impl Iterator<Item = &'static str> {
    FAMILIES.iter().flat_map(|(_, names)| names.iter().copied())
}

impl<'t> BodyReader<'_, 't> {
    /// Reads from after the opcode to after the semicolon.
    pub fn instruction(&mut self, opcode: Token<'t>) -> Decoded<Op> {
        if self.reader.legal_opcodes.insert(opcode.text)
            && let Some(complaint) = legality::complaint(opcode.text, &self.reader.module)
        {
            return Err(self.reader.cursor.fault(opcode, &complaint).into());
        }
        let (name, mut modifiers) = Modifiers::split(opcode.text);
        let op = match FAMILIES.iter().find(|(_, names)| names.contains(&name)) {
            Some((Family::Alu, _)) => self.alu(name, &mut modifiers),
            Some((Family::Memory, _)) => self.memory(name, &mut modifiers),
            Some((Family::Async, _)) => self.asynchronous(name, &mut modifiers),
            Some((Family::Control, _)) => self.control(name, &mut modifiers),
            Some((Family::Warp, _)) => self.warp(name, &mut modifiers),
            None => Err(Refusal::Unsupported(
                "it is misspelt, or not among the simulated instructions",
                None,
            )),
        };
        let op = op.map_err(|refusal| match (refusal, missing_feature(opcode.text)) {
            (Refusal::Unsupported(_, None), Some(reason)) => Refusal::Unsupported(reason, None),
            (refusal, _) => refusal,
        })?;
        self.reader.cursor.expect(";")?;
        Ok(op)
    }
}

/// The well-known feature that a refused opcode belongs to.
fn missing_feature(opcode: &str) -> Option<&'static str> {
    opcode.split(['.', ':']).find_map(|part| {
        Some(match part {
            "wmma" | "mma" | "wgmma" | "tcgen05" | "ldmatrix" | "stmatrix" | "movmatrix"
            | "tf32" => "tensor cores are not simulated",
            "tex" | "tld4" | "txq" | "suld" | "sust" | "sured" | "suq" | "istypep" => {
                "textures and surfaces are not simulated"
            }
            "bulk" | "tensormap" | "expect_tx" | "complete_tx" | "proxy" => {
                "bulk copies are not simulated; compiled for sm_80, `memcpy_async` makes none"
            }
            "cluster" | "mapa" | "getctarank" | "clusterlaunchcontrol" => CLUSTERS,
            "e4m3x2" | "e5m2x2" | "e2m1x2" | "e2m3x2" | "e3m2x2" | "ue8m0x2" => {
                "floats of 8 bits or fewer are not simulated"
            }
            "alloca" | "stacksave" | "stackrestore" => "arrays of run-time size are not simulated",
            "brkpt" => "debugger breakpoints are not simulated",
            _ if is_packed(part) => "SIMD instructions on packed lanes are not simulated",
            _ => return None,
        })
    })
}

/// The video instructions, such as `vabsdiff4`, and types such as `s16x2`.
fn is_packed(word: &str) -> bool {
    let operation = word.strip_prefix('v').unwrap_or_default().trim_end_matches(['2', '4']);
    matches!(word, "s16x2" | "u16x2" | "f32x2")
        || ["add", "sub", "avrg", "absdiff", "min", "max", "shl", "shr", "mad", "set"]
            .contains(&operation)
}
