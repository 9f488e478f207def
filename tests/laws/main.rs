//! The laws and the gates, through the library.

mod bridges;
mod choices;
mod gate;
mod lanes_battles;
mod lanes_both;
mod lanes_claims;
mod lanes_domains;
mod lanes_limits;
mod lanes_routes;
mod lanes_shrinking;
mod lanes_twins;
mod lanes_worked;
mod march;
mod own_law;
mod skirmish;
mod sorts;
mod traces;
