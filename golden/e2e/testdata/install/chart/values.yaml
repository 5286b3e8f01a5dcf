caBundle: ""
tier: gold
