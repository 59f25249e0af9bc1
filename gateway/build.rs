fn main() {
    // Rebuild when a file is added to `page/`, since the whole folder is embedded in the crate.
    println!("cargo::rerun-if-changed=page");
}
