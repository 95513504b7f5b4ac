# Writes cuts.tsv: the labels that dynamicTreeCut 1.63-1 gives to generated points, a letter for each.
# points() is that of reference_test.go.
points <- function(seed, n = 120, dims = 3) {
  state <- seed
  uniform <- function(k) replicate(k, (state <<- (state * 48271) %% 2147483647) / 2147483647)
  uniform(5)
  groups <- 3 + seed %% 6
  centres <- matrix(uniform(groups * dims), groups, byrow = TRUE)
  t(replicate(n, {
    u <- uniform(2)
    centres[1 + floor(groups * u[1]^2), ] + (0.1 + u[2]^3) * (uniform(dims) - 0.5)
  }))
}

cuts <- expand.grid(deep = 0:4, cut = c("tree", "hybrid"), size = c(5, 12), seed = c(1:11, 15))[4:1]
cuts <- cuts[cuts$cut == "hybrid" | cuts$deep < 2, ]
cuts$labels <- with(cuts, mapply(function(seed, size, cut, deep) {
  distance <- dist(points(seed)) / 4
  labels <- dynamicTreeCut::cutreeDynamic(hclust(distance, "average"), minClusterSize = size, method = as.character(cut),
                                          distM = as.matrix(distance), deepSplit = deep, verbose = 0)
  intToUtf8(utf8ToInt("A") + labels)
}, seed, size, cut, deep))
write.table(cuts, "cuts.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
