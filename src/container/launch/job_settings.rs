//! The variables that describe the cluster and not the host's software: its fabric, its process
//! manager and its licence servers. Modules set them, and a container needs them too.

/// The prefixes of the settings of fabrics, MPI libraries and process managers.
const FAMILIES: [&str; 31] = [
    "CCL_",
    "FI_",
    "GASNET_",
    "GLOO_",
    "HCOLL_",
    "HFI_",
    "HYDRA_",
    "I_MPI_",
    "MLX5_",
    "MPICH_",
    "MPIR_CVAR_",
    "MV2_",
    "MVP_",
    "NCCL_",
    "NVSHMEM_",
    "OFI_",
    "OMPI_MCA_",
    "PALS_",
    "PMI_",
    "PMI2_",
    "PMIX_",
    "PRTE_MCA_",
    "PSM2_",
    "PSM3_",
    "PSP_",
    "RCCL_",
    "SHARP_",
    "SLINGSHOT_",
    "SLURM_",
    "UCC_",
    "UCX_",
];

/// After a family's prefix, these name its installation on the host, as `I_MPI_ROOT` does.
const INSTALLATION_NAMES: [&str; 4] = ["DIR", "HOME", "PREFIX", "ROOT"];

const LICENCES: [&str; 10] = [
    "*_LICENSE",
    "*_LICENSE_FILE",
    "*_LICENSE_PATH",
    "*_LICENSE_SERVER",
    "ANSYSLI_SERVERS",
    "CDS_LIC_FILE",
    "FLEXLM_*",
    "LM_PROJECT",
    "LSERVRC",
    "LS*HOST",
];

/// Whether a variable is one of these settings, or matches one of the site's `additions`.
pub fn is_job_setting(name: &str, additions: &[String]) -> bool {
    let mut within_families = FAMILIES
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix));
    within_families.any(|rest| !INSTALLATION_NAMES.contains(&rest))
        || LICENCES.iter().any(|pattern| matches(pattern, name))
        || additions.iter().any(|pattern| matches(pattern, name))
}

/// In a pattern, `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest_of_pattern)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let Some(rest) = name.strip_prefix(start) else {
        return false;
    };
    let mut endings = (0..=rest.len()).filter_map(|index| rest.get(index..));
    endings.any(|ending| matches(rest_of_pattern, ending))
}
