<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <!-- pvpython names a property after its label, so a label is the name with spaces. -->
    <MPMSourceProxy name="MPMSimulation" label="MPM Simulation" class="vtkMPMSimulation">
      <Documentation short_help="A block of fluid that falls and splashes, computed as it plays."
                     long_help="Simulate a block of fluid in the unit box by the material point method.">
        A block of fluid of density 1 falls and splashes in the unit box. Each frame is computed
        by the textbook material point method (MLS-MPM), MPM Solver's Classic, when it is first
        shown: press Apply, then Play. The outputs are the particles, the walls, and a table with a
        row for each frame so far. Units are any consistent set.
      </Documentation>

      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetStiffness"
                            number_of_elements="1" default_values="400">
        <Documentation>
          The fluid's bulk modulus, above 0. The speed of sound is its square root, so four times
          the stiffness halves the stable time step.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="bulk modulus"/>
        </Hints>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="TimeStep" label="Time Step" command="SetTimeStep"
                            number_of_elements="1" default_values="0.0002">
        <Documentation>
          The longest step to take. With Adaptive time stepping a shorter one is taken where
          stability needs it, and 0 sets no cap. With Fixed, it must be stable.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="s"/></Hints>
      </DoubleVectorProperty>

      <IntVectorProperty name="ParticleCount" label="Particle Count" command="SetParticleCount"
                         number_of_elements="1" default_values="2048">
        <Documentation>
          How many particles fill the block, at random. Aim for at least 4 to a grid cell in 2D and
          8 in 3D: with the default block and grid, about 1500 and 57000.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="Dimension" label="Dimension" command="SetDimension"
                         number_of_elements="1" default_values="2">
        <!-- Not an enumeration, which pvpython would read back as text. -->
        <IntRangeDomain name="range" min="2" max="3"/>
        <Documentation>
          2 or 3. 2D is plane strain in x and y, one unit thick, and ignores every z.
        </Documentation>
      </IntVectorProperty>

      <IntVectorProperty name="GridResolution" label="Grid Resolution" command="SetGridResolution"
                         number_of_elements="1" default_values="64">
        <Documentation>
          Grid cells along a side of the unit box, from 8. The walls stand two cells inside its
          lower faces and three inside its upper ones.
        </Documentation>
      </IntVectorProperty>

      <DoubleVectorProperty name="BlockOrigin" label="Block Origin" command="SetBlockOrigin"
                            number_of_elements="3" default_values="0.35 0.45 0.35">
        <Documentation>The block's lowest corner. The block must lie within the walls.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="m"/></Hints>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="BlockSize" label="Block Size" command="SetBlockSize"
                            number_of_elements="3" default_values="0.3 0.3 0.3">
        <Documentation>The block's length along each axis, above 0.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="m"/></Hints>
      </DoubleVectorProperty>

      <DoubleVectorProperty name="Velocity" label="Velocity" command="SetVelocity"
                            number_of_elements="3" default_values="0 0 0">
        <Documentation>The block's velocity at time 0.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="m/s"/></Hints>
      </DoubleVectorProperty>

      <PropertyGroup label="Simulation">
        <Property name="Stiffness"/>
        <Property name="TimeStep"/>
        <Property name="ParticleCount"/>
      </PropertyGroup>
      <PropertyGroup label="Scene">
        <Property name="Dimension"/>
        <Property name="GridResolution"/>
        <Property name="BlockOrigin"/>
        <Property name="BlockSize"/>
        <Property name="Velocity"/>
      </PropertyGroup>

      @RUN_PROPERTIES@

      <Hints>
        <ShowInMenu category="MPM" icon=":/ParaMPM/MPMSimulation.svg"/>
        <PipelineIcon name=":/ParaMPM/MPMSimulation.svg" port="0"/>
        <PipelineIcon name="XYChartView" port="2"/>
        <View type="None" port="2"/>
      </Hints>
    </MPMSourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
