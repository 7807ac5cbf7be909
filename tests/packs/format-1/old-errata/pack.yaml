format: 1
overlay: old-game
title: Errata
