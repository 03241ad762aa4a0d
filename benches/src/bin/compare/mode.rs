//! The ways in which contenders are timed.

use clap::ValueEnum;
use raygeom_benches::workload::SPECIAL_CASES;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mode {
    /// One ray at a time
    Single,
    /// All the rays in one call
    Batch,
    /// Fans of 1,024 beams
    Fan,
    /// Fans of 64 beams
    #[value(name = "fan-64")]
    SparseFan,
    /// Scans of 60 beams from 4,000 nearby poses, as in a particle filter
    Cloud,
    /// Which of 3,000 points each viewer sees
    SightMatrix,
    /// Swept circles
    Sweep,
    /// Swept upright boxes
    SweepBox,
    /// Swept upright capsules
    SweepCapsule,
    /// Visibility polygons, beside a fan of 1,024 beams from each viewer
    View,
    /// Single rays with a mask, from within a shooter who is excluded
    Filtered,
    /// The control for that: single rays with no filter, between the same moves of the shooters
    #[value(skip)]
    AmongMoves,
    /// Whether a ray hits anything
    Blocked,
    /// A batch on two threads
    #[value(name = "batch-2-threads")]
    BatchOnTwoThreads,
    /// Building the scene
    Build,
    /// Single rays after a million edits
    Churned,
    /// A tenth of the objects move, and then a batch is cast
    Frame,
    /// All the objects move, and then a batch is cast
    FrameAll,
}

impl Mode {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub fn name(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }

    pub fn is_sweep(self) -> bool {
        matches!(self, Self::Sweep | Self::SweepBox | Self::SweepCapsule)
    }

    /// True if an answer has a distance, and not only whether the ray is blocked.
    pub fn has_distances(self) -> bool {
        !matches!(self, Self::Blocked | Self::SightMatrix)
    }

    /// Whether it is run on a workload without being asked for.
    pub fn suits(self, workload: &str) -> bool {
        match self {
            Self::Single => true,
            Self::Fan | Self::Sweep | Self::SweepBox | Self::SweepCapsule
                if workload == "concave" =>
            {
                true
            }
            _ if SPECIAL_CASES.contains(&workload) => false,
            Self::Build => workload.starts_with("scatter"),
            Self::BatchOnTwoThreads | Self::Churned | Self::Frame => workload == "scatter-100k",
            Self::FrameAll => matches!(workload, "scatter-1k" | "scatter-100k"),
            _ => true,
        }
    }
}
