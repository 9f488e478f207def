//! The two ends of a run on a cluster, which `twinstep-cluster` starts.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use super::Host;
use super::args::{Command, Drive};
use super::console::Console;
use super::many::Pursuit;
use crate::base::error::{Error, Status};
use crate::base::json;
use crate::runs::cluster::wire::Link;
use crate::runs::cluster::{Cluster, agent};
use crate::runs::gate::Gate;

pub fn drive(
    gate: Gate,
    Drive { wait, args }: Drive,
    console: &Arc<Console>,
    host: Host,
) -> Result<Status, Error> {
    let args = Vec::from_iter(gate.program.iter().cloned().chain(args));
    let command = parse(&gate, &args).unwrap_or_else(|error| error.exit());
    let pursuit = pursuit(command, gate.called(&args).jobs(usize::MAX), &host)?;
    let (link, events) = Link::open(|| {})?;
    let link = Arc::new(link);
    let cluster = Cluster { link: link.clone(), events, args, own: host.code, patience: wait };
    let job = pursuit.job(console);
    let status =
        job.run(pursuit.gate, move |gate, ledger| cluster.pursue(gate, &pursuit.goal, ledger));
    link.send(format!("result\t\t0\t{}", json::to_value(&job.summary())));
    Ok(status)
}

pub fn work(gate: Gate, scratch: &Path, host: Host) -> Result<Status, Error> {
    let prepare = |args: &[String]| {
        let command = parse(&gate, args).map_err(super::call::usage)?;
        let Pursuit { gate, goal, .. } = pursuit(command, gate.called(args), &host)?;
        Ok((gate, goal))
    };
    agent::work(scratch, host.code.clone(), prepare).map(|()| Status::Agreed)
}

fn parse(gate: &Gate, args: &[String]) -> Result<Command, clap::Error> {
    super::bounds::parse(&gate.registry, &Vec::from_iter(args.iter().map(OsString::from)))
}

fn pursuit(command: Command, gate: Gate, host: &Host) -> Result<Pursuit, Error> {
    match command {
        Command::Check(args) => Ok(args.pursuit(gate)),
        Command::Fuzz(args) => Ok(args.pursuit(gate, host)),
        _ => Err(Error::Usage("only `check` and `fuzz` run on a cluster".to_owned())),
    }
}
