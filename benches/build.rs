//! Links Embree, when that feature is on.

fn main() {
    println!("cargo::rerun-if-env-changed=EMBREE_DIR");
    if std::env::var_os("CARGO_FEATURE_EMBREE").is_some()
        && let Ok(folder) = std::env::var("EMBREE_DIR")
    {
        println!("cargo::rustc-link-search=native={folder}/lib");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}/lib");
    }
}
