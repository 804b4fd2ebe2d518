//! What it means for a term to occur with a feature. Each context is one file, and one line below.

mod definition;
mod events;

pub(crate) use definition::{Context, Place, Text};
pub(crate) use events::Events;
use serde::{Deserialize, Serialize};
pub use window::Window;

macro_rules! contexts {
    ($($variant:ident($settings:ident) in $module:ident,)+) => {
        $(
            mod $module;
            pub use $module::$settings;
        )+

        /// The context in which some counts were made.
        ///
        /// Its JSON is just the fields of that context's settings, so `#[serde(flatten)]` puts them into a job.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum ContextSpec {
            $($variant($settings)),+
        }

        impl ContextSpec {
            pub(crate) fn get(&self) -> &dyn Context {
                match self { $(Self::$variant(settings) => settings),+ }
            }
        }
    };
}

contexts! {
    Window(WindowContext) in window,
}

impl ContextSpec {
    /// What one token adds to its term's mass, at most.
    #[doc(hidden)]
    pub fn mass_a_token(self) -> f64 {
        self.get().mass_unit()
    }

    /// So many positions on either side.
    pub const fn window(positions: u32) -> Self {
        Self::Window(WindowContext::new(positions))
    }
}

impl From<Window> for ContextSpec {
    fn from(window: Window) -> Self {
        Self::Window(window.into())
    }
}
