dev.weir.engine.commands.DescCommand
dev.weir.engine.commands.ExplainCommand
dev.weir.engine.commands.ShowCommand
dev.weir.engine.commands.KillCommand
dev.weir.engine.models.ModelCommand
