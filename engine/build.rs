fn main() {
    // The folder is embedded whole, so a new file in it must rebuild the crate too.
    println!("cargo::rerun-if-changed=content");
}
