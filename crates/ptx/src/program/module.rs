//! A module, its variables and its functions.

use super::{Instruction, Reg, Space, Symbol, Target, Type, Version};
use crate::Unsupported;

/// One PTX file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Module {
    pub version: Version,
    pub target: Target,
    /// Global, constant and shared variables, among them those declared inside a function.
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// Source paths as the line table gives them.
    pub files: Vec<String>,
}

impl Module {
    /// The kernels, each with its index in [`functions`](Self::functions).
    pub fn kernels(&self) -> impl Iterator<Item = (usize, &Function)> {
        self.functions.iter().enumerate().filter(|(_, f)| f.is_kernel && f.body.is_some())
    }

    /// The index of the kernel with exactly this name.
    pub fn kernel(&self, name: &str) -> Option<usize> {
        self.kernels().find(|(_, f)| f.name == name).map(|(index, _)| index)
    }
}

/// A named piece of memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    pub space: Space,
    /// A power of two.
    pub align: u32,
    /// In bytes; 0 for dynamic shared memory.
    pub size: u64,
    /// Declared `.extern`. In the shared space, this is the launch's dynamic shared memory.
    pub external: bool,
    /// `__managed__` in CUDA C++.
    pub managed: bool,
    /// The first bytes. The rest of a global or constant variable is zero.
    pub init: Vec<u8>,
    /// Addresses to write over `init` once they are known.
    pub relocations: Vec<Relocation>,
    pub line: u32,
}

impl Variable {
    /// The special register that points at the driver's own shared memory, where cooperative groups
    /// keep their scratch space from sm_80 on. It stands as a variable of this name.
    pub const RESERVED_SHARED: &str = "%reserved_smem_offset_1";

    pub(crate) fn reserved_shared(line: u32) -> Self {
        Self {
            name: Self::RESERVED_SHARED.into(),
            space: Space::Shared,
            align: 16,
            size: 288,
            external: false,
            managed: false,
            init: Vec::new(),
            relocations: Vec::new(),
            line,
        }
    }
}

/// An address, or some bytes of one, in a variable's initial value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Relocation {
    /// Where in the variable the bytes go.
    pub offset: u64,
    /// A variable or a function.
    pub target: Symbol,
    pub addend: i64,
    /// The generic address, not the one in the target's own space.
    pub generic: bool,
    /// The first byte to take from the little-endian address.
    pub first_byte: u8,
    pub bytes: u8,
}

/// A kernel or a device function.
#[derive(Debug, Clone, PartialEq)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    pub params: Vec<Param>,
    pub returns: Vec<Param>,
    pub bounds: LaunchBounds,
    /// `None` if the function is only declared, as `vprintf` is.
    pub body: Option<Body>,
    pub line: u32,
}

/// A parameter or a return value.
///
/// Each call of a function has one parameter area per thread. It starts with the parameters, laid out as in a
/// launch's argument buffer; then come the return values, and the `.param` variables of the calls it makes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    /// The element type: `B8` for a struct passed by value.
    pub ty: Type,
    pub align: u32,
    /// The place in the parameter area.
    pub offset: u32,
    pub size: u32,
}

/// A kernel's performance directives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LaunchBounds {
    /// `.maxntid`: the product bounds the threads in a block.
    pub max_threads: Option<[u32; 3]>,
    /// `.reqntid`: the only block shape allowed.
    pub required_threads: Option<[u32; 3]>,
    /// `.minnctapersm`
    pub min_blocks_per_sm: Option<u32>,
    /// `.maxnreg`
    pub max_registers: Option<u32>,
}

/// The code of a function.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Body {
    /// The type of each register that the code uses. The carry flag is one of them.
    pub registers: Vec<Type>,
    /// Those of them that the text names.
    pub register_names: Vec<(Reg, Box<str>)>,
    /// `.local` variables: each call in each thread has its own.
    pub locals: Vec<Variable>,
    /// The size of the parameter area.
    pub param_bytes: u32,
    /// The last one is always an unguarded [`Op::Return`](super::Op::Return).
    pub instructions: Vec<Instruction>,
    /// The first construct that the simulator lacks. If there is one, `instructions` is incomplete.
    pub unsupported: Option<Unsupported>,
    /// The variables and functions that the code names, in unsupported instructions too.
    pub uses: Vec<Symbol>,
}

impl Body {
    pub fn pauses(&self) -> bool {
        self.instructions.iter().any(|it| it.pause.before || it.pause.after)
    }
}

/// A place in the user's source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceLine {
    /// An index into [`Module::files`].
    pub file: u32,
    /// Counted from 1.
    pub line: u32,
    /// Counted from 1; 0 if unknown.
    pub column: u32,
    /// The instruction has no user line of its own, and this is the nearest.
    pub approximate: bool,
}
