//! A GPU's bounds on a module, and those that keep the reader's time and memory small on any input.

/// The PTX text.
pub const TEXT_BYTES: usize = 64 << 20;
/// Statements, declared names, jump targets and addresses in initialisers, all together.
pub const ITEMS: usize = 2_000_000;
/// Braces within braces, and the dimensions of an array.
pub const NESTING: usize = 64;
/// The registers that one function uses. Declared but unused ones are free.
pub const REGISTERS: usize = 65_536;
/// All global variables together.
pub const GLOBAL_BYTES: u64 = 4 << 30;
/// The initial values of all variables together.
pub const INITIALISED_BYTES: u64 = 64 << 20;
/// One shared variable.
pub const SHARED_BYTES: u64 = 1 << 20;
/// All constant variables together, as on a GPU.
pub const CONSTANT_BYTES: u64 = 64 << 10;
/// The local variables of one function. A GPU has the same limit for a thread.
pub const LOCAL_BYTES: u64 = 512 << 10;
/// The parameters of one function and of the calls that it makes.
pub const PARAM_BYTES: u64 = 64 << 10;
/// The parameters of a kernel, as on a GPU.
pub const KERNEL_PARAM_BYTES: u64 = 32_764;
/// The same before PTX 8.1.
pub const OLD_KERNEL_PARAM_BYTES: u64 = 4352;
/// The alignment of a variable.
pub const ALIGNMENT: u64 = 64 << 10;
