//! The opcodes that NVIDIA's assembler turns down, and so no GPU loads: those with modifiers that
//! do not go together, and those that are newer than the module's `.target` or `.version`.
//!
//! A rule is a pattern over the dotted words of an opcode. Its first term is the instruction's name,
//! or `*` for any. Each further term must be among the modifiers or, after `!`, must not be. A bar
//! separates alternatives.

use crate::{Module, Version};

/// Patterns, each with what is wrong.
#[rustfmt::skip]
const ILLEGAL: &[(&str, &str)] = &[
    ("ld release|acq_rel", "a load can acquire, but not release"),
    ("st|red acquire|acq_rel", "what reads nothing can release, but not acquire"),
    ("ld|st relaxed|acquire|release !cta|cluster|gpu|sys", "an ordering needs a scope, such as `.gpu`"),
    ("ld|st cta|gpu|sys !relaxed|acquire|release", "a scope needs an ordering, such as `.relaxed`"),
    ("ld|st relaxed|acquire|release local|const|param", "only global and shared memory have orderings"),
    ("ld|st volatile const|param", "this space has no volatile accesses"),
    ("ld|st volatile|relaxed|acquire|release ca|cg|cs|lu|cv|wb|wt|nc", "only a plain access takes a cache operator"),
    ("ld nc !global", "`.nc` needs `.global`"),
    ("ld nc lu|cv", "`.nc` goes only with `.ca`, `.cg` and `.cs`"),
    ("ld wb|wt", "this cache operator is for stores"),
    ("st ca|lu|cv|nc", "this cache operator is for loads"),
    ("ldu shared|local|const|param|volatile|relaxed|acquire", "`ldu` is a plain load of global memory"),
    ("atom|red volatile|weak|ca|cg|cs|lu|cv|wb|wt|nc", "an atomic takes only an ordering and a scope"),
    ("atom|red add s64", "add as `.u64`, which gives the same bits"),
    ("red exch|cas", "this operation needs `atom`"),
    ("membar gpu|sc|acq_rel|acquire|release", "`membar` takes only `.cta`, `.gl` or `.sys`"),
    ("fence gl", "`fence` calls this scope `.gpu`"),
    ("exit|trap|nanosleep uni", "`.uni` is for branches, calls and returns"),
];

/// Patterns, each with the first architecture and the first version of PTX that have it.
#[rustfmt::skip]
const SINCE: &[(&str, u32, Version)] = &[
    ("dp4a|dp2a", 61, (5, 0)),
    ("atom|red f64|cta|gpu|sys", 60, (5, 0)),
    ("fns|barrier", 30, (6, 0)),
    ("shfl|vote sync", 30, (6, 0)),
    ("bar warp", 30, (6, 0)),
    ("activemask", 30, (6, 2)),
    ("match|fence", 70, (6, 0)),
    ("ld|st|atom|red weak|relaxed|acquire|release|acq_rel", 70, (6, 0)),
    ("nanosleep", 70, (6, 2)),
    ("atom|red b16|f16", 70, (6, 3)),
    ("ld|st L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate", 70, (7, 4)),
    ("bmsk|szext", 70, (7, 6)),
    ("cvta|isspacep param", 70, (7, 7)),
    ("tanh", 75, (7, 0)),
    ("ld L2::64B|L2::128B", 75, (7, 4)),
    ("redux|cp|mbarrier", 80, (7, 0)),
    ("min|max NaN", 80, (7, 0)),
    ("* L2::256B|L2::cache_hint", 80, (7, 4)),
    ("prefetch L2::evict_last|L2::evict_normal", 80, (7, 4)),
    ("cp L2::64B|L2::128B", 80, (7, 4)),
    ("min|max xorsign", 86, (7, 2)),
    ("* shared::cta", 30, (7, 8)),
    ("bar|barrier cta", 30, (7, 8)),
    ("* param::entry|param::func", 30, (8, 3)),
    ("ld|st volatile local", 30, (9, 1)),
    ("* cluster|shared::cluster", 90, (7, 8)),
    ("mbarrier parity", 80, (7, 1)),
    ("mbarrier try_wait", 90, (7, 8)),
    ("mbarrier acquire|release", 80, (8, 0)),
    ("mbarrier relaxed|expect_tx|complete_tx", 90, (8, 0)),
    // Half precision.
    ("add|sub|mul|fma|set|setp|neg|abs f16|f16x2", 53, (4, 2)),
    ("neg f16|f16x2", 53, (6, 0)),
    ("abs f16|f16x2", 53, (6, 5)),
    ("atom|red f16x2", 60, (6, 2)),
    ("ex2 f16|f16x2", 75, (7, 0)),
    ("min|max f16|f16x2", 80, (7, 0)),
    ("fma|cvt relu", 80, (7, 0)),
    ("cvt f16x2", 80, (7, 0)),
    ("cvt satfinite f16|f16x2|bf16|bf16x2", 70, (8, 1)),
    ("* bf16|bf16x2", 80, (7, 0)),
    ("add|sub|mul|set|setp|ex2|tanh|atom|red bf16|bf16x2", 90, (7, 8)),
    ("cvt bf16 !f32", 90, (7, 8)),
];

/// What is wrong with the opcode in this module, as the rest of a sentence that starts with it.
pub fn complaint(opcode: &str, module: &Module) -> Option<String> {
    if let Some((_, why)) = ILLEGAL.iter().find(|(pattern, _)| matches(pattern, opcode)) {
        return Some(format!("is not valid PTX: {why}"));
    }
    let rules = SINCE.iter().filter(|(pattern, ..)| matches(pattern, opcode));
    let (sm, version) =
        rules.fold((0, (0, 0)), |most, rule| (rule.1.max(most.0), rule.2.max(most.1)));
    if sm > module.target.sm {
        let target = module.target;
        return Some(format!(
            "needs sm_{sm} or newer, but the module's target is {target}, so no GPU loads it. \
             Compile for sm_{sm}: `--arch sm_{sm}`, or `-arch=sm_{sm}` with nvcc"
        ));
    }
    (version > module.version).then(|| too_new(version, module.version))
}

pub fn too_new(needed: Version, declared: Version) -> String {
    let [needed, declared] = [needed, declared].map(|(major, minor)| format!("{major}.{minor}"));
    format!("needs PTX {needed} or newer, but the module says `.version {declared}`")
}

fn matches(pattern: &str, opcode: &str) -> bool {
    let among = |term: &str, word: &str| term.split('|').any(|choice| choice == word);
    let (mut terms, mut words) = (pattern.split(' '), opcode.split('.'));
    let (names, name) = (terms.next().unwrap_or_default(), words.next().unwrap_or_default());
    let present = |term: &str| words.clone().any(|word| among(term, word));
    (names == "*" || among(names, name))
        && terms.all(|term| term.strip_prefix('!').map_or_else(|| present(term), |t| !present(t)))
}
