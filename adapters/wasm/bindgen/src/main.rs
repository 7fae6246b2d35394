//! Usage: `sinew-bindgen MODULE.wasm FOLDER NAME`. Writes the module and its JavaScript glue.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

/// How a module's last section says that its functions may give several values.
const MULTI_VALUE: &[u8] = b"+\x0amultivalue";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        return Err("usage: sinew-bindgen MODULE.wasm FOLDER NAME".into());
    };
    // With that, a call that can fail gives JavaScript a new array, which is garbage in every frame.
    // Without, its results pass through memory.
    let mut bytes = std::fs::read(module)?;
    let mut windows = bytes.windows(MULTI_VALUE.len());
    if let Some(at) = windows.rposition(|it| it == MULTI_VALUE) {
        bytes[at] = b'-';
    }
    Ok(Bindgen::new()
        .input_bytes(name, bytes)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
