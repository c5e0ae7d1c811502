//! Reads the names of a kernel's parameters from its source.

use super::Sources;

impl Sources {
    /// What the source calls a kernel's parameters; PTX only numbers them.
    pub fn parameter_names(
        &self,
        module: &warplab_ptx::Module,
        kernel: &str,
    ) -> Option<Vec<String>> {
        self.names(module, kernel, 1)
    }

    /// A name for each parameter of the PTX, where a Rust slice may have become two.
    pub fn ptx_parameter_names(
        &self,
        module: &warplab_ptx::Module,
        kernel: &str,
    ) -> Option<Vec<String>> {
        let count = module.functions[module.kernel(kernel)?].params.len();
        (1..=2)
            .filter_map(|per_slice| self.names(module, kernel, per_slice))
            .find(|names| names.len() == count)
    }

    fn names(
        &self,
        module: &warplab_ptx::Module,
        kernel: &str,
        per_slice: usize,
    ) -> Option<Vec<String>> {
        let body = module.functions[module.kernel(kernel)?].body.as_ref()?;
        let mut files: Vec<u32> =
            body.instructions.iter().filter_map(|at| Some(at.source?.file)).collect();
        files.sort_unstable();
        files.dedup();
        let mut files =
            files.into_iter().filter_map(|file| self.open(&module.files[file as usize]));
        files.find_map(|file| declared_parameters(&file.text, kernel, per_slice))
    }
}

/// Reads `kernel(a: T, b: U)` or `kernel(T a, U b)`, where a body follows.
fn declared_parameters(text: &str, kernel: &str, per_slice: usize) -> Option<Vec<String>> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(&format!("{kernel}(")).find_map(|(start, opening)| {
        let (list, after) = text[start + opening.len()..].split_once(')')?;
        let plain = !list.contains(['(', '<', '/']) && after.trim_start().starts_with('{');
        if !plain || text[..start].ends_with(in_word) {
            return None;
        }
        let name = |parameter: &str| {
            let named = parameter.replace("::", "").split([':', '[']).next()?.trim().to_owned();
            named.rsplit(|c| !in_word(c)).next().filter(|name| !name.is_empty()).map(String::from)
        };
        let copies = |parameter: &str| if parameter.contains("&[") { per_slice } else { 1 };
        let parameters = list.split(',').filter(|parameter| !parameter.trim().is_empty());
        parameters.flat_map(|parameter| vec![name(parameter); copies(parameter)]).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_named_from_rust_and_from_cpp() {
        let rust = "// see add(x)\nfn pre_add(z: u8) {}\nfn add(\n a: &[f32],\n mut n: core::ffi::c_int,\n) {";
        assert_eq!(declared_parameters(rust, "add", 1).unwrap(), ["a", "n"]);
        assert_eq!(declared_parameters(rust, "add", 2).unwrap(), ["a", "a", "n"]);
        let cpp = "__global__ void add(const float *__restrict__ a, float b[], std::size_t n)\n{";
        assert_eq!(declared_parameters(cpp, "add", 1).unwrap(), ["a", "b", "n"]);
        assert_eq!(declared_parameters("void add(Pair<int, int> p) {", "add", 1), None);
    }
}
