//! What the benchmarks and the property tests share.

pub mod adversary;
pub mod lattice_views;
pub mod oracle;
pub mod routes;
pub mod slides;
pub mod views;
pub mod workload;

/// Compiles and runs the manual's code.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../../docs/contract.md")]
    struct Contract;
}
