use std::io::{Write, stdout};

use anyhow::Result;
use semsweep_client::output::{Format, printable};
use semsweep_client::time::timestamp;
use semsweep_proto::{Client, CreateTokenRequest, ListTokensRequest, RevokeTokenRequest};

use crate::printing;
use crate::session::Place;
use crate::session::with_session;

/// Give people and workers access. Once a store has had a token, every call through a coordinator needs one
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  semsweep token create anna --role member --db postgres://db-host/semsweep")]
pub enum Token {
    /// Make a token, and print it. It is never shown again
    Create {
        /// The owner of the sweeps that are submitted with it
        name: String,
        #[arg(long)]
        role: Role,
        /// Let it submit sweeps that run programs, which is code on the machines of workers with --allow-programs
        #[arg(long)]
        programs: bool,
    },
    /// Show the names and roles of all tokens
    List {
        #[arg(long, default_value = "table", value_parser = printing::formats())]
        format: Format,
    },
    /// End a name's token within seconds, on every coordinator. Its sweeps stay
    Revoke { name: String },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Role {
    /// Does everything
    Admin,
    /// Submits and manages their own sweeps, and reads all
    Member,
    /// Reads
    Viewer,
    /// Takes jobs
    Worker,
}

impl Token {
    pub async fn run(self, place: &Place) -> Result<()> {
        match self {
            Self::Create { name, role, programs } => {
                with_session!(place.open_or_create(), |session| create(&session.client, name, role, programs))
            }
            Self::List { format } => with_session!(place.open(), |session| list(&session.client, format)),
            Self::Revoke { name } => with_session!(place.open(), |session| revoke(&session.client, &name)),
        }
    }
}

async fn create(client: &Client, name: String, role: Role, programs: bool) -> Result<()> {
    let role = match role {
        Role::Admin => semsweep_proto::Role::Admin,
        Role::Member => semsweep_proto::Role::Member,
        Role::Viewer => semsweep_proto::Role::Viewer,
        Role::Worker => semsweep_proto::Role::Worker,
    };
    let request = &CreateTokenRequest { name, role: role.into(), programs };
    let reply = client.call(|link| async move { link.tokens().create(request.clone()).await }).await?;
    Ok(writeln!(stdout(), "{}", reply.get_ref().token)?)
}

async fn list(client: &Client, format: Format) -> Result<()> {
    let reply = client.call(|link| async move { link.tokens().list(ListTokensRequest {}).await }).await?;
    let mut table = printing::table(format, ["name", "role", "created", "revoked", "programs"])?;
    for token in &reply.get_ref().tokens {
        table.row(&[
            token.name.as_str().into(),
            token.role().to_string().into(),
            timestamp(token.created_at).into(),
            token.revoked_at.map(timestamp).into(),
            token.programs.into(),
        ])?;
    }
    Ok(table.finish()?)
}

async fn revoke(client: &Client, name: &str) -> Result<()> {
    client.call(|link| async move { link.tokens().revoke(RevokeTokenRequest { name: name.into() }).await }).await?;
    Ok(writeln!(stdout(), "Revoked the token of {}", printable(name))?)
}
