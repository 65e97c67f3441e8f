# Compares two menus with a linear mixed model. docs/analysis.md explains it.
# Usage: Rscript mixed_model.R EXPORT_FOLDER

suppressPackageStartupMessages(library(lmerTest))

# Reads one table of an export as text, so that a label such as "NA" stays one.
read_table <- function(folder, name) {
  pattern <- paste0("_table-", name, "_data[.]csv$")
  file <- list.files(file.path(folder, "data"), pattern, full.names = TRUE)
  read.csv(
    file,
    colClasses = "character", na.strings = character(), encoding = "UTF-8"
  )
}

folder <- commandArgs(trailingOnly = TRUE)[1]
trials <- read_table(folder, "trials")
people <- read_table(folder, "participants")
if (any(trials$simulated == "1")) {
  cat("These data include simulated sessions.\n")
}

inattentive <- people$participant[grepl("failed_check", people$flags)]
trials <- trials[!trials$participant %in% inattentive, ]
trials <- trials[trials$correct == "1" & trials$usable == "1", ]
for (column in c("time_ms", "order", "block")) {
  trials[[column]] <- as.numeric(trials[[column]])
}
menus <- sort(unique(trials$menu), method = "radix")
trials$menu <- factor(trials$menu, levels = menus)

model <- lmer(
  log(time_ms) ~ menu + order + log(block) + (1 + menu | participant),
  data = trials
)
print(summary(model))

effect <- coef(summary(model))[paste0("menu", menus[2]), ]
margin <- qt(0.975, effect[["df"]]) * effect[["Std. Error"]]
ratio <- exp(effect[["Estimate"]] + c(0, -margin, margin))
cat(sprintf(
  "Time on %s over time on %s: %.3f (95%% interval %.3f to %.3f)\n",
  menus[2], menus[1], ratio[1], ratio[2], ratio[3]
))
