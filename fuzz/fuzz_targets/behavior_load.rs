//! A binary tree or a set of saved agents, with any bytes changed, is refused or runs soundly.

#![no_main]

use sinew_behavior::{Agents, Definition, Tree};
use sinew_fuzz::behavior::{Open, check_agents, check_tree, registry};
use sinew_fuzz::saved::files;
use sinew_state::FileFormat;

const TREE: FileFormat = FileFormat::new("behavior tree", *b"SINEWBTD", 1);
const AGENTS: FileFormat = FileFormat::new("set of agents", *b"SINEWAGT", 1);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for file in files(
        TREE,
        include_bytes!("../../core/behavior/tests/behavior/kept/tree-1.bin"),
        input,
    ) {
        if let Ok(tree) = Definition::load(&file).and_then(|tree| Tree::new(tree, &registry())) {
            check_tree(&tree);
        }
    }
    for file in files(
        AGENTS,
        include_bytes!("../../core/behavior/tests/behavior/kept/agents-1.bin"),
        input,
    ) {
        if let Ok(agents) = Agents::load(&file, &registry()) {
            check_agents(agents, &mut Open(0));
        }
    }
});
